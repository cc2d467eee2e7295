"""Run an agent on PDDL problems. DOMAIN runs the game and is hidden from the agent, which plans in --world.

worldgen play pddl true.pddl p01.pddl p02.pddl --world my-world
"""

import argparse

from worldgen.cli.agent_flags import add_play_flags, play_settings, required_world
from worldgen.cli.flags import positive
from worldgen.cli.play import play_and_print


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("environment", choices=["pddl"])
    add("domain", metavar="DOMAIN", help="a PDDL file, or a world")
    add("problems", nargs="+", metavar="PROBLEM")
    add("--limit", type=positive, metavar="N", help="play only this many of the problems")
    add("--max-steps", type=positive, default=500, metavar="N", help="in one episode (default: 500)")
    add_play_flags(parser)


def run(args: argparse.Namespace) -> int:
    from worldgen.api.task_files import domain_file
    from worldgen.envs.registry import shipped_environment

    required_world(args)
    environment = shipped_environment("pddl", domain_file(args.domain), args.problems, args.max_steps)
    return play_and_print(environment, play_settings(args), args.json)
