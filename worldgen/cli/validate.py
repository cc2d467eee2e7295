"""Run a plan, and say what it costs or where it fails.

worldgen validate domain.pddl problem.pddl plan.txt
"""

import argparse
import json

from worldgen.api.plan import validate
from worldgen.cli.flags import add_json_flag
from worldgen_planner.writer import write_number


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("domain", help="a PDDL domain, or a world")
    parser.add_argument("problem")
    parser.add_argument("plan", help="one (action object ...) a line")
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    result = validate(args.domain, args.problem, args.plan)
    if args.json:
        print(json.dumps(result._replace(cost=round(result.cost, 9))._asdict()))
    else:
        print(f"valid; cost = {write_number(result.cost)}" if result.valid else f"invalid: {result.reason}")
    return 0 if result.valid else 1
