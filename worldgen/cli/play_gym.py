"""Play a Gymnasium environment by planning in a simulator of it before each step.

worldgen play gym:Taxi --world domains/taxi
"""

import argparse

from worldgen.cli.play_simulator import add_control_flags, control_and_print


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("environment", metavar="gym:ID", help="without a version, the latest")
    add_control_flags(parser, episodes=3)


def run(args: argparse.Namespace) -> int:
    return control_and_print(args.environment.removeprefix("gym:"), args)
