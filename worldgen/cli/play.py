"""Run an agent on an environment's tasks, once each, from their text alone.

    worldgen play alfworld --split train --policy planner --out runs/first
    worldgen play cooking --data games                 games from TextWorld's tw-make
    worldgen play crafter                              survive, and unlock its 22 achievements
    worldgen play mars --data Mars/final_world/default Crafter with other rules
    worldgen play maze:Maze --world my-world           the class Maze in your own maze.py

The same command resumes a run that was stopped. Other environments have help of their own:

    worldgen play simulator --help   find good decisions in a simulator
    worldgen play gym:ID --help      control a Gymnasium environment by planning in a simulator
    worldgen play pddl --help        play PDDL problems whose true domain is hidden
    worldgen play game --help        play a generated text game, yourself or with an agent
"""

import argparse
from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING

from worldgen.cli.agent_flags import add_play_flags, play_settings
from worldgen.cli.flags import positive
from worldgen.cli.progress import progress_line
from worldgen.errors import InputError

if TYPE_CHECKING:
    from worldgen.agent.score import Score
    from worldgen.api.play import PlaySettings
    from worldgen.envs.environment import Environment

_REASONS_SHOWN = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("environment", metavar="alfworld|cooking|crafter|mars|MODULE:NAME")
    add("--data", metavar="DIR", help="the games' folder (for alfworld, by default: ALFWORLD_DATA)")
    add("--split", metavar="NAME", help="default: valid_unseen for alfworld, all for cooking, else test")
    add("--limit", type=positive, metavar="N", help="play this many games, from each task type in turn")
    add("--max-steps", type=positive, metavar="N", help="in one episode (default: the environment's own)")
    add = parser.add_argument_group("alfworld").add_argument
    add("--goals", choices=["template", "human"], default="template", help="human: a crowd worker's wording")
    add("--engine", choices=["native", "official"], default="native", help="default: native")
    add_play_flags(parser)


def run(args: argparse.Namespace) -> int:
    from worldgen.envs.registry import shipped_environment

    settings = replace(play_settings(args), split=args.split, max_steps=args.max_steps)
    if args.environment == "alfworld":
        environment = shipped_environment("alfworld", args.data, args.engine, args.goals, offer_download=True)
        return play_and_print(environment, settings, args.json)
    if (args.goals, args.engine) != ("template", "native"):
        raise InputError("--goals and --engine are for alfworld")
    return play_and_print(args.environment, replace(settings, data=args.data), args.json)


def play_and_print(environment: "str | Environment", settings: "PlaySettings", as_json: bool) -> int:
    from worldgen.api.play import play_environment

    with progress_line() as progress:
        score = play_environment(environment, settings, progress=progress)
    print(score.model_dump_json() if as_json else summary(score))
    return 0


def summary(score: "Score") -> str:
    lines = [f"{'task':32} {'won':>9} {'steps':>6} {'invalid':>8} {'return':>8}"]
    types = [(name, tally) for name, tally in score.by_task.items() if name]
    for name, tally in [*types, ("all", score)]:
        won = f"{tally.won}/{tally.episodes}"
        lines.append(
            f"{name:32} {won:>9} {tally.mean_steps:6.1f} {tally.invalid_actions:8} {tally.mean_return:8.2f}"
        )
    lines += about_achievements(score) + about_the_model(score)
    reasons = Counter(score.lost.values())
    lines += [f"lost {count}: {reason}" for reason, count in reasons.most_common(_REASONS_SHOWN)]
    if len(reasons) > _REASONS_SHOWN:
        lines.append(f"... and {len(reasons) - _REASONS_SHOWN} more reasons, which --json lists")
    if score.skipped:
        lines.append(f"skipped {len(score.skipped)} games that could not be played")
    return "\n".join([*lines, f"the run is in {score.run}"])


def about_achievements(score: "Score") -> list[str]:
    if score.score is None:
        return []
    missed = ", ".join(f"{name} {rate:.0f}%" for name, rate in score.achievements.items() if rate < 100)
    return [f"score {score.score:.1f}%" + (f"; not always unlocked: {missed}" if missed else "")]


def about_the_model(score: "Score") -> list[str]:
    if not score.model_calls:
        return []
    stopped = f", and {score.unscored_tokens:,} more in stopped games" if score.unscored_tokens else ""
    return [f"{score.model_calls} model calls, {score.tokens:,} tokens{stopped}", score.credit]
