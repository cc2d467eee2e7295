"""Solve a PDDL problem, or prove that it has no plan.

    worldgen plan domain.pddl problem.pddl --optimal
    worldgen plan domain.pddl problem.pddl --improve --time-limit 10
    worldgen plan my-world --task "three crates start at the dock and must reach the shed"

Exits with 1 if no plan exists, and with 3 if a limit runs out.
"""

import argparse
import sys

from worldgen.api.plan import WARNINGS_SHOWN, plan, plan_task
from worldgen.api.plan_result import PlanResult
from worldgen.cli.flags import above_zero, add_json_flag
from worldgen.cli.progress import ticking
from worldgen.cli.terminal import redraw
from worldgen.errors import InputError
from worldgen_planner import Limits
from worldgen_planner.writer import write_number


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("domain", metavar="DOMAIN", help="a PDDL domain, or a world")
    add("problem", metavar="PROBLEM", nargs="?", help="a PDDL problem")
    add("--task", metavar="WORDS", help="have a language model write the problem")
    add(
        "--model",
        metavar="NAME",
        help="with --task; the server comes from OPENAI_BASE_URL and OPENAI_API_KEY",
    )
    add("--out", metavar="FILE", help="with --task: save the problem")
    add("--optimal", action="store_true", help="find a cheapest plan")
    add(
        "--improve", action="store_true", help="go on to cheaper plans, until a proof, --time-limit or Ctrl-C"
    )
    add("--time-limit", type=above_zero, metavar="SECONDS")
    add(
        "--memory-limit",
        type=above_zero,
        default=Limits().megabytes,
        metavar="MB",
        help="default: %(default)s",
    )
    add("--engine", metavar="NAME", help="hand the task to this installed unified-planning engine")
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    if (args.problem is None) == (args.task is None):
        raise InputError("give either a PROBLEM file or --task")
    if args.out and args.task is None:
        raise InputError("--out saves the problem that --task writes; to save a plan, use > FILE")
    options = {
        "optimal": args.optimal,
        "time_limit": args.time_limit,
        "memory_limit": args.memory_limit,
        "engine": args.engine,
        "improve": args.improve,
        "on_plan": _announce,
    }
    with ticking("planning"):
        if args.task is None:
            problem, result = "", plan(args.domain, args.problem, **options)
        else:
            problem, result = plan_task(args.domain, args.task, model=args.model, out=args.out, **options)
    if args.json:
        print(_as_json(result, problem))
    else:
        for warning in result.warnings[:WARNINGS_SHOWN]:
            print(warning, file=sys.stderr)
        if len(result.warnings) > WARNINGS_SHOWN:
            print("... and more warnings, which `worldgen check` lists", file=sys.stderr)
        # As comments, so that the output is still a plan.
        print(*(f"; {line}" for line in problem.splitlines()), result, sep="\n")
        if result.steps and result.has_metric and not (args.optimal or args.improve):
            print("this is the first plan found; --improve looks for better ones", file=sys.stderr)
    return 1 if result.steps is None else 0


def _announce(result: PlanResult) -> None:
    seconds = sum(value for name, value in result.statistics.items() if name.endswith("_seconds"))
    redraw("")
    print(
        f"{seconds:.2f} s: cost {write_number(result.cost)}, in {len(result.steps or ())} steps",
        file=sys.stderr,
    )


def _as_json(result: PlanResult, problem: str) -> str:
    import json

    return json.dumps(
        {
            "plan": None if result.steps is None else [str(step) for step in result.steps],
            "cost": None if result.steps is None else round(result.cost, 9),
            "reason": result.reason,
            "findings": [warning._asdict() for warning in result.warnings],
            "statistics": result.statistics,
            **({"schedule": result.schedule} if result.schedule else {}),
            **({"ended_by": result.ended_by} if result.ended_by else {}),
            **({"problem": problem} if problem else {}),
        }
    )
