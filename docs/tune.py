"""Tunes a chat model on an export, with TRL. The same command goes on after a stop.

python docs/tune.py sft.jsonl tuned
"""

import argparse
import json
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM
from trl import SFTConfig, SFTTrainer

Row = dict[str, list[dict[str, str]]]


def folded(rows: Iterable[Row]) -> list[Row]:
    """Joins each row to the one before if it goes on from it, so that their history is read only once."""
    dialogues: list[Row] = []
    for row in rows:
        if dialogues and row["prompt"][:-1] == dialogues[-1]["prompt"] + dialogues[-1]["completion"]:
            dialogues[-1]["completion"] += [row["prompt"][-1], *row["completion"]]
        else:
            dialogues.append({"prompt": row["prompt"], "completion": row["completion"]})
    return dialogues


def read_rows(path: Path) -> Iterator[Row]:
    with path.open(encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def make_trainer(args: argparse.Namespace) -> SFTTrainer:
    model = AutoModelForCausalLM.from_pretrained(args.model, dtype="float32")
    model.requires_grad_(False)
    model.model.layers[-args.layers :].requires_grad_(True)
    gpu = torch.cuda.is_available()
    config = SFTConfig(
        str(args.out / "checkpoints"),
        assistant_only_loss=True,  # a folded row has the game's answers between its labels
        max_length=None,  # so that no label is cut
        num_train_epochs=1,
        per_device_train_batch_size=1,
        learning_rate=args.learning_rate,
        warmup_steps=4,
        use_cpu=not gpu,
        bf16=gpu,
        gradient_checkpointing=False,
        save_steps=args.save_steps,
        save_total_limit=2,  # a stop can tear the newer one
        report_to="none",
    )
    return SFTTrainer(model, config, train_dataset=Dataset.from_list(folded(read_rows(args.data))))


def last_checkpoint(folder: Path) -> str | None:
    """A checkpoint is whole once it has the trainer's state, which is written last."""
    whole = [state.parent for state in folder.glob("checkpoint-*/trainer_state.json") if state.stat().st_size]
    return max(map(str, whole), key=lambda name: int(name.rpartition("-")[2]), default=None)


def parse_arguments(arguments: list[str] | None = None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="from `worldgen export --format prompt-completion`")
    parser.add_argument("out", type=Path, help="the tuned model's folder")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="a name or a folder")
    parser.add_argument("--layers", type=int, default=10, help="how many of the top layers to tune")
    parser.add_argument("--learning-rate", type=float, default=6e-4)
    parser.add_argument("--save-steps", type=int, default=25, help="the steps between checkpoints")
    return parser.parse_args(arguments)


def main(arguments: list[str] | None = None) -> None:
    args = parse_arguments(arguments)
    trainer, checkpoints = make_trainer(args), args.out / "checkpoints"
    trainer.train(resume_from_checkpoint=last_checkpoint(checkpoints))
    trainer.model.to(torch.bfloat16)
    trainer.save_model(str(args.out))
    shutil.rmtree(checkpoints)


if __name__ == "__main__":
    main()
