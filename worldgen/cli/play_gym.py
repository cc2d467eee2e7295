"""Play a Gymnasium environment by planning in a simulator of it before each step.

worldgen play gym:Taxi --world domains/taxi
"""

import argparse
import json

from worldgen.cli.agent_flags import add_play_flags, play_settings, required_world
from worldgen.cli.flags import positive
from worldgen.cli.play import about_the_model
from worldgen.cli.progress import progress_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("environment", metavar="gym:ID", help="without a version, the latest")
    add("--limit", "--episodes", type=positive, default=3, metavar="N", help="episodes to play (default: 3)")
    add("--steps", type=positive, metavar="N", help="end an episode after this many")
    add(
        "--budget",
        type=positive,
        default=4000,
        metavar="N",
        help="simulated steps a decision (default: 4000)",
    )
    add_play_flags(parser)


def run(args: argparse.Namespace) -> int:
    from worldgen.api.simulators import control_gym  # loads Gymnasium, which --help should not

    required_world(args)
    with progress_line() as progress:
        identifier = args.environment.removeprefix("gym:")
        control, score = control_gym(identifier, play_settings(args), args.steps, args.budget, progress)
    summary = {
        **score.model_dump(mode="json"),
        "returns": [episode.total_reward for episode in control.episodes],
        "random_return": control.random_return,
        "sandbox": control.sandbox,
    }
    text = (
        f"mean return {control.mean_return:g} over {score.episodes} episodes; "
        f"random actions get {control.random_return:g}\n"
        f"planned in the {control.sandbox} sandbox; the run is in {control.run}"
    )
    print(json.dumps(summary) if args.json else "\n".join([*about_the_model(score), text]))
    return 0
