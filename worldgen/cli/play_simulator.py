"""Find good decisions in a simulator: plan in it, and act in a second copy with other random draws.

worldgen play simulator --world inventory --episodes 200
"""

import argparse
import json

from worldgen.cli.agent_flags import add_play_flags, play_settings, required_world
from worldgen.cli.flags import add_budget_flag, positive
from worldgen.cli.play import about_the_model
from worldgen.cli.progress import progress_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("environment", metavar="simulator", choices=["simulator"])
    add(
        "--discount",
        type=float,
        metavar="G",
        help="of a reward, for each step's wait (default: its own, or 1)",
    )
    add_control_flags(parser, episodes=20)


def add_control_flags(parser: argparse.ArgumentParser, episodes: int) -> None:
    add = parser.add_argument
    add(
        "--limit",
        "--episodes",
        type=positive,
        default=episodes,
        metavar="N",
        help=f"episodes (default: {episodes})",
    )
    add("--steps", type=positive, metavar="N", help="end an episode after this many")
    add_budget_flag(parser)
    add_play_flags(parser)


def run(args: argparse.Namespace) -> int:
    return control_and_print(None, args, args.discount)


def control_and_print(gym: str | None, args: argparse.Namespace, discount: float | None = None) -> int:
    from worldgen.api.simulators import control  # slow to load, which --help should not be

    required_world(args)
    with progress_line() as progress:
        result, score = control(gym, play_settings(args), args.steps, args.budget, discount, progress)
    if args.json:
        names = ("random_return", "margin", "random_margin", "method", "why", "sandbox")
        returns = [episode.total_reward for episode in result.episodes]
        details = {"returns": returns, **{name: getattr(result, name) for name in names}}
        print(json.dumps(score.model_dump(mode="json") | details))
        return 0
    lines = [
        f"mean return {_mean(result.mean_return, result.margin)} over {score.episodes} episodes; "
        f"random actions get {_mean(result.random_return, result.random_margin)}"
        + " (95% intervals)"
        * (result.margin is not None)
    ]
    lines += [f"{score.won} of {score.episodes} reached the environment's threshold"] * score.can_win
    ends = {episode.reason for episode in result.episodes} - {""}
    lines += [] if score.can_win else [f"some were cut off, as {reason}; --steps sets it" for reason in ends]
    lines += [f"skipped {len(score.skipped)} episodes, which are in no mean"] * bool(score.skipped)
    lines += [f"chose {result.method}, since {result.why}"] * bool(result.method)
    lines += [*about_the_model(score), f"planned in the {result.sandbox} sandbox; the run is in {result.run}"]
    print("\n".join(lines))
    return 0


def _mean(value: float, margin: float | None) -> str:
    return f"{value:.5g}" if margin is None else f"{value:.5g} ± {margin:.3g}"
