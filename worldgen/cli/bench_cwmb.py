"""Generate simulators of the Code World Models Benchmark's environments, and score them.

    worldgen bench cwmb --envs Taxi CartPole --model gpt-5-mini --out results
    worldgen bench cwmb --worlds domains

A normalised return is 0 for random actions, and 1 for the same planner in the true environment.
"""

import argparse
import json
from collections.abc import Sequence
from statistics import fmean

from worldgen.cli.flags import add_budget_flag, add_json_flag, add_sandbox_flag, positive
from worldgen.cli.model_flags import add_model_flags, model_settings
from worldgen.cli.progress import progress_line

_COLUMNS = ("accuracy", "normalised_return", "do_nothing_accuracy", "do_nothing_return")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--envs", nargs="+", default=(), metavar="NAME", help="only these environments")
    add("--worlds", metavar="DIR", help="score the worlds in this folder, and generate none")
    add("--episodes", type=positive, default=3, metavar="N", help="for each return (default: 3)")
    add("--steps", type=positive, default=200, metavar="N", help="the most in an episode (default: 200)")
    add("--rounds", type=positive, default=5, metavar="N", help="the most drafts of each (default: 5)")
    add_budget_flag(parser)
    add_sandbox_flag(parser)
    add("--out", default="cwmb-results", metavar="DIR", help="default: cwmb-results")
    add_json_flag(parser)
    add_model_flags(parser)


def run(args: argparse.Namespace) -> int:
    from worldgen.api.bench_programs import bench_cwmb  # takes seconds, which --help should not

    with progress_line() as progress:
        results = bench_cwmb(
            args.out,
            environments=args.envs,
            worlds=args.worlds,
            model=model_settings(args),
            episodes=args.episodes,
            steps=args.steps,
            budget=args.budget,
            rounds=args.rounds,
            sandbox=args.sandbox,
            progress=progress,
        )
    rows = {
        item.environment: [
            value
            for score in (item.simulator, item.do_nothing)
            for value in (score.accuracy, score.normalised_return)
        ]
        for item in results
    }
    means = [_mean(column) for column in zip(*rows.values(), strict=True)]
    if args.json:
        items = [item.model_dump() for item in results]
        print(json.dumps({**dict(zip(_COLUMNS, means, strict=True)), "items": items}))
        return 0
    print(f"{'':<26}", *(f"{column.replace('_', ' '):>20}" for column in _COLUMNS))
    for name, values in {**rows, f"mean of {len(rows)}": means}.items():
        print(f"{name:<26}", *(f"{'-' if value is None else f'{value:.3f}':>20}" for value in values))
    if any(None in values for values in rows.values()):
        print("-: in no mean, since the planner did no better than chance in the true environment")
    for item in results:
        if item.failure:
            print(f"{item.environment} failed: {item.failure}")
    return 0


def _mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
