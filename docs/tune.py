"""Tunes a chat model on an export, with TRL.

python docs/tune.py sft.jsonl tuned
"""

import argparse

import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM
from trl import SFTConfig, SFTTrainer

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", help="a file that `worldgen export` wrote in its default format")
parser.add_argument("out", help="the tuned model's folder")
parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
parser.add_argument("--layers", type=int, default=10, help="how many of the top layers to tune")
args = parser.parse_args()

model = AutoModelForCausalLM.from_pretrained(args.model, dtype="float32")
model.requires_grad_(False)
model.model.layers[-args.layers :].requires_grad_(True)  # about half the time of tuning all of it

gpu = torch.cuda.is_available()
trainer = SFTTrainer(
    model,
    SFTConfig(
        args.out,
        assistant_only_loss=True,  # whole episodes: several times cheaper than a row for each step
        num_train_epochs=1,
        per_device_train_batch_size=1,
        learning_rate=6e-4,
        warmup_steps=4,
        max_length=2048,
        use_cpu=not gpu,
        bf16=gpu,
        gradient_checkpointing=False,
        save_strategy="no",
        report_to="none",
    ),
    train_dataset=Dataset.from_json(args.data).select_columns("messages"),
)
trainer.train()
model.to(torch.bfloat16)
trainer.save_model()
