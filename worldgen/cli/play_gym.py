"""Play a Gymnasium environment by planning in a simulator of it before each step.

worldgen play gym:Taxi --world domains/taxi
"""

import argparse
import json
from statistics import fmean

from worldgen.cli.flags import add_json_flag, add_sandbox_flag, positive
from worldgen.cli.progress import progress_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("environment", metavar="gym:ID", help="without a version, the latest")
    add("--world", required=True, metavar="DIR", help="a world with a simulator")
    add("--limit", "--episodes", type=positive, default=3, metavar="N", help="episodes to play (default: 3)")
    add("--steps", type=positive, metavar="N", help="end an episode after this many")
    add(
        "--budget",
        type=positive,
        default=4000,
        metavar="N",
        help="simulated steps a decision (default: 4000)",
    )
    add("--seed", type=int, default=0, metavar="N", help="of the first episode (default: 0)")
    add_sandbox_flag(parser)
    add("--out", metavar="DIR", help="the run's folder (default: runs/ID)")
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    from worldgen.api.simulators import play_gym  # loads Gymnasium, which --help should not

    with progress_line() as progress:
        result = play_gym(
            args.environment.removeprefix("gym:"),
            args.world,
            episodes=args.limit,
            steps=args.steps,
            budget=args.budget,
            seed=args.seed,
            out=args.out,
            sandbox=args.sandbox,
            progress=progress,
        )
    episodes = result.episodes
    summary = {
        "episodes": len(episodes),
        "won": sum(episode.won for episode in episodes),
        "mean_steps": fmean(len(episode.steps) for episode in episodes),
        "invalid_actions": 0,
        "model_calls": 0,
        "tokens": 0,
        "returns": [episode.total_reward for episode in episodes],
        "mean_return": result.mean_return,
        "random_return": result.random_return,
        "sandbox": result.sandbox,
        "run": str(result.run),
    }
    text = (
        f"mean return {result.mean_return:g} over {len(episodes)} episodes; "
        f"random actions get {result.random_return:g}\n"
        f"planned in the {result.sandbox} sandbox; the run is in {result.run}"
    )
    print(json.dumps(summary) if args.json else text)
    return 0
