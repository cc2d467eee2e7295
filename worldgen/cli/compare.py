"""Decides whether two domains behave alike, whatever their variable names or order of conditions.

It covers all well-typed states, reachable or not, with any number of objects, and shows a state and
an action for each difference. Exits with 0 if they are alike, 1 if they differ, and 3 if undecided.
States in which a calculation overflows are left out.

  worldgen compare before.pddl after.pddl
"""

import argparse
import json

from worldgen.api.compare import compare
from worldgen.cli.flags import add_json_flag
from worldgen.cli.progress import ticking

_VERDICTS = {
    True: ("The domains behave alike.", 0),
    False: ("The domains differ.", 1),
    None: ("Undecided.", 3),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", metavar="DOMAIN_A", help="a PDDL file, or a world")
    parser.add_argument("second", metavar="DOMAIN_B")
    parser.add_argument(
        "--time-limit",
        type=float,
        metavar="SECONDS",
        help="default: a fixed amount of work, about a minute when idle",
    )
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    with ticking("comparing"):
        equivalent, differences, undecided = compare(args.first, args.second, time_limit=args.time_limit)
    verdict, exit_code = _VERDICTS[equivalent]
    if args.json:
        shown = {
            "equivalent": equivalent,
            "differences": [
                {"code": item.code, "message": item.message, **(item.counterexample or {})}
                for item in differences
            ],
            "undecided": [item.message for item in undecided],
        }
        print(json.dumps(shown))
    else:
        print(*differences, *undecided, verdict, sep="\n\n")
    return exit_code
