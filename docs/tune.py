"""Tunes a chat model on an export, with TRL. The same command goes on after a stop.

python docs/tune.py sft.jsonl tuned

TRL turns each row into tokens, and says which of them are labels. The rows of an episode begin alike,
so they are merged into a prefix tree, which the model reads once. The loss is that of the separate rows.
"""

import argparse
import random
import shutil
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM
from trl import SFTConfig, SFTTrainer

IGNORED = -100  # TRL's label for a token that carries no loss
ROOT = -1
TREE_SIZE = 400  # tokens; each tree is one step of the optimiser


class PrefixTree(NamedTuple):
    nodes: list[tuple[int, int]]  # the parent's index, and the token
    labels: list[tuple[int, int]]  # a node's index, and the token that is to follow it


def prefix_trees(rows: Iterable[dict[str, Any]]) -> Iterator[PrefixTree]:
    """Merges rows as they come. A tree that is full takes only those that it holds the most of already."""
    nodes: dict[tuple[int, int], int] = {}
    labels: list[tuple[int, int]] = []
    for row in rows:
        tokens = row["input_ids"]
        if len(nodes) >= TREE_SIZE and not holds(nodes, tokens[: len(tokens) * 2 // 3]):
            yield PrefixTree(list(nodes), labels)
            nodes, labels = {}, []
        parent = ROOT
        for token, label in zip(tokens, row["labels"], strict=True):
            if label != IGNORED:
                labels.append((parent, label))
            parent = nodes.setdefault((parent, token), len(nodes))
    yield PrefixTree(list(nodes), labels)


def holds(nodes: dict[tuple[int, int], int], tokens: list[int]) -> bool:
    parent = ROOT
    for token in tokens:
        if (parent, token) not in nodes:
            return False
        parent = nodes[parent, token]
    return True


def as_inputs(batch: list[PrefixTree]) -> dict[str, torch.Tensor | None]:
    """Each token sees only its ancestors, and has the position that it had in its row."""
    (tree,) = batch
    sees = torch.eye(len(tree.nodes), dtype=torch.bool)
    for node, (parent, _) in enumerate(tree.nodes):
        if parent != ROOT:
            sees[node] |= sees[parent]
    is_a_chain = bool(sees[-1].all())  # then the usual causal mask serves, and is faster
    return {
        "input_ids": torch.tensor([[token for _, token in tree.nodes]]),
        "attention_mask": None if is_a_chain else sees[None, None],
        "position_ids": sees.sum(dim=1)[None] - 1,
        "logits_to_keep": torch.tensor(
            [node for node, _ in tree.labels]
        ),  # the rest would take half the time
        "labels": torch.tensor([token for _, token in tree.labels]),
    }


class TreeTrainer(SFTTrainer):
    def compute_loss(self, model: torch.nn.Module, inputs: dict[str, torch.Tensor], **_: Any) -> torch.Tensor:
        labels = inputs.pop("labels")
        return torch.nn.functional.cross_entropy(model(**inputs, use_cache=False).logits[0].float(), labels)


def trees_within(tokens: int, rows: Dataset) -> list[PrefixTree]:
    """Draws trees until the budget is spent."""
    trees = list(prefix_trees(rows))
    random.Random(0).shuffle(trees)
    spent = accumulate(len(tree.nodes) for tree in trees)
    return [tree for tree, total in zip(trees, spent, strict=True) if total <= tokens]


def make_trainer(args: argparse.Namespace) -> TreeTrainer:
    gpu, cpu = torch.cuda.is_available(), torch.cpu.get_capabilities()
    bf16 = gpu or cpu.get("avx512_bf16", False)  # twice as fast where it is native, and far slower elsewhere
    model = AutoModelForCausalLM.from_pretrained(args.model, dtype="bfloat16" if bf16 else "float32")
    model.requires_grad_(False)
    model.model.layers[-args.layers :].float().requires_grad_(True)
    config = SFTConfig(
        str(args.out / "checkpoints"),
        max_length=None,  # so that no label is cut
        num_train_epochs=1,
        per_device_train_batch_size=1,
        learning_rate=args.learning_rate,
        warmup_steps=4,
        use_cpu=not gpu,
        bf16=bf16,
        gradient_checkpointing=False,
        remove_unused_columns=False,
        save_steps=args.save_steps,
        save_total_limit=2,  # a stop can tear the newer one
        report_to="none",
    )
    trainer = TreeTrainer(model, config, train_dataset=Dataset.from_json(str(args.data)))
    trainer.train_dataset = trees_within(args.tokens, trainer.train_dataset)
    trainer.data_collator = as_inputs
    if not trainer.train_dataset:
        raise SystemExit(f"no row fits into {args.tokens:,} tokens; raise --tokens")
    tokens = sum(len(tree.nodes) for tree in trainer.train_dataset)
    print(f"tuning on {tokens:,} tokens, with {len(trainer.train_dataset):,} steps")
    return trainer


def last_checkpoint(folder: Path) -> str | None:
    """A checkpoint is whole once it has the trainer's state, which is written last."""
    whole = [state.parent for state in folder.glob("checkpoint-*/trainer_state.json") if state.stat().st_size]
    return max(map(str, whole), key=lambda name: int(name.rpartition("-")[2]), default=None)


def parse_arguments(arguments: list[str] | None = None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="from `worldgen export --format prompt-completion`")
    parser.add_argument("out", type=Path, help="the tuned model's folder")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="a name or a folder")
    parser.add_argument("--tokens", type=int, default=220_000, help="the most tokens to read")
    parser.add_argument("--layers", type=int, default=20, help="how many of the top layers to tune")
    parser.add_argument("--learning-rate", type=float, default=3e-4)
    parser.add_argument("--save-steps", type=int, default=25, help="the steps between checkpoints")
    return parser.parse_args(arguments)


def main(arguments: list[str] | None = None) -> None:
    args = parse_arguments(arguments)
    trainer, checkpoints = make_trainer(args), args.out / "checkpoints"
    trainer.train(resume_from_checkpoint=last_checkpoint(checkpoints))
    trainer.model.to(torch.bfloat16)
    trainer.save_model(str(args.out))
    shutil.rmtree(checkpoints)
    print(f"the tuned model is in {args.out}")


if __name__ == "__main__":
    main()
