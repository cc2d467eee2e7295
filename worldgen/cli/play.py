"""Run an agent on ALFWorld games, once each, from their text alone.

    worldgen play alfworld --split train --policy planner --out runs/first

The same command resumes a run that was stopped. Other environments have help of their own:

    worldgen play gym:ID --help      control a Gymnasium environment by planning in a simulator
    worldgen play pddl --help        play PDDL problems whose true domain is hidden
    worldgen play game --help        play a generated text game yourself
"""

import argparse
from collections import Counter
from typing import TYPE_CHECKING

from worldgen.cli.agent_flags import add_agent_flags, agent_settings
from worldgen.cli.flags import add_batch_flags, add_json_flag, positive
from worldgen.cli.progress import progress_line

if TYPE_CHECKING:
    from worldgen.agent.score import Score

_REASONS_SHOWN = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("environment", choices=["alfworld"])
    add("--data", metavar="DIR", help="the folder that holds json_2.1.1/ (default: ALFWORLD_DATA)")
    add("--split", default="valid_unseen", metavar="NAME", help="default: valid_unseen")
    add("--goals", choices=["template", "human"], default="template", help="human: a crowd worker's wording")
    add("--engine", choices=["native", "official"], default="native", help="default: native")
    add("--limit", type=positive, metavar="N", help="play this many games, from each task type in turn")
    add("--out", metavar="DIR", help="the run's folder (default: runs/POLICY-SPLIT)")
    add_json_flag(parser)
    add_batch_flags(parser)
    add_agent_flags(parser)


def run(args: argparse.Namespace) -> int:
    from worldgen.api.play import play

    with progress_line() as progress:
        result = play(
            args.data,
            args.split,
            **vars(agent_settings(args)),
            engine=args.engine,
            limit=args.limit,
            workers=args.workers,
            ray=args.ray,
            out=args.out,
            offer_download=True,
            progress=progress,
        )
    print(result.model_dump_json() if args.json else summary(result))
    return 0


def summary(score: "Score") -> str:
    lines = [f"{'task':32} {'won':>9} {'steps':>6} {'invalid':>8}"]
    for name, tally in {**score.by_task, "all": score}.items():
        won = f"{tally.won}/{tally.episodes}"
        lines.append(f"{name:32} {won:>9} {tally.mean_steps:6.1f} {tally.invalid_actions:8}")
    if score.model_calls:
        lines.append(f"{score.model_calls} model calls, {score.tokens:,} tokens, {score.overrules} overruled")
    reasons = Counter(score.lost.values())
    lines += [f"lost {count}: {reason}" for reason, count in reasons.most_common(_REASONS_SHOWN)]
    if len(reasons) > _REASONS_SHOWN:
        lines.append(f"... and {len(reasons) - _REASONS_SHOWN} more reasons, which --json lists")
    if score.skipped:
        lines.append(f"skipped {len(score.skipped)} games that could not be played")
    return "\n".join([*lines, f"the run is in {score.run}"])
