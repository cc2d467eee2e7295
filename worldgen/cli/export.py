"""Turn runs into training data, as JSON Lines with a data card beside it.

    worldgen export house runs/first --out sft.jsonl

Views:
    repair       a spec, the drafts that failed with their findings, and the verified world
    policy       winning episodes, in the llm policy's prompt
    corrections  the states that a model reached, with the planner's command
    dynamics     predict what a command changes, and infer the command from the change
    preference   chosen and rejected drafts and commands

Exits with 1, and writes nothing, if the runs give no rows.
"""

import argparse
import sys

from worldgen.cli.flags import add_json_flag, positive
from worldgen.cli.progress import progress_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("runs", nargs="+", metavar="RUN", help="a run, a world that holds one, or a folder of those")
    add("--out", required=True, metavar="FILE", help="the file to write")
    add("--view", metavar="NAME", help="default: repair for generations, policy for episodes")
    add("--format", choices=["messages", "prompt-completion", "sharegpt"], default="messages")
    add("--reasoning", action="store_true", help="put the lookahead's plan before each command")
    add("--progress-labels", action="store_true", help="put the steps to go before each command")
    add(
        "--prompt", metavar="FILE", help="the prompt that the tuned model will play with (default: the run's)"
    )
    add("--balance", action="store_true", help="keep equally many episodes of each type of task")
    add("--validation", type=float, default=0, metavar="SHARE", help="hold out this share of the tasks")
    add("--max-length", type=positive, metavar="N", help="leave out rows of more characters than this")
    add("--include-evaluation", action="store_true", help="keep evaluation splits and benchmark items")
    add("--include-unverified", action="store_true", help="keep worlds that passed but are not verified")
    add("--overwrite", action="store_true", help="replace the output if it exists")
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    from worldgen.api.export import export_runs  # takes seconds, which --help should not

    with progress_line() as progress:
        card = export_runs(
            args.runs,
            args.out,
            view=args.view,
            format=args.format,
            reasoning=args.reasoning,
            progress_labels=args.progress_labels,
            validation=args.validation,
            max_length=args.max_length,
            include_evaluation=args.include_evaluation,
            include_unverified=args.include_unverified,
            prompt=args.prompt,
            balance=args.balance,
            overwrite=args.overwrite,
            progress=progress,
        )
    lines = [f"wrote {count:,} row{'s' * (count != 1)} to {path}" for path, count in card.files.items()]
    lines += [f"left out {what}: {count:,}" for what, count in card.left_out.items()]
    if unrated := card.ratings.get("unrated"):
        lines.append(f"unrated generations, from before worlds were verified: {unrated:,}")
    if card.path:
        lines += [*card.advice, f"the data card is {card.path}"]
    if args.json or lines:
        print(card.model_dump_json() if args.json else "\n".join(lines))
    if not card.rows:
        print("worldgen: the runs give no rows, so nothing was written", file=sys.stderr)
    return 0 if card.rows else 1
