"""Finds the faults in a PDDL domain and its problems, or in a world, with no language model.

A world's folder is checked against its spec, its problems and its saved tests. Exits with 1 if
there are errors; warnings alone leave it at 0. --strict also runs the tests on copies of the
world with one small change each, and exits with 1 unless they notice all that matter.

  worldgen check domain.pddl problem.pddl
  worldgen check domains/household --traces seen.jsonl

An environment, with its adapter, is played and checked against the protocols.

  worldgen check maze:Maze --world my-world
"""

import argparse
import json
import os
from collections import Counter

from worldgen.api.check import check_request, evidence_for, request_for
from worldgen.checks.report import CheckResult
from worldgen.checks.verdict import Evidence, rate
from worldgen.cli.flags import add_json_flag, add_sandbox_flag, add_strict_flag, add_tolerance_flag
from worldgen.cli.progress import ticking
from worldgen.envs.registry import WITH_DATA
from worldgen.errors import InputError
from worldgen.findings import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="FILE|WORLD|ENV")
    parser.add_argument("problems", metavar="PROBLEM", nargs="*", default=[], help="each must have a plan")
    parser.add_argument(
        "--traces", metavar="FILE", help="transitions that the world must predict (JSON Lines)"
    )
    add_tolerance_flag(parser)
    add_sandbox_flag(parser)
    parser.add_argument(
        "--time-limit",
        type=float,
        metavar="SECONDS",
        help="for each search (default: a fixed amount of work, a few seconds when idle)",
    )
    parser.add_argument("--coverage", action="store_true", help="also list what no test pins down")
    add_strict_flag(parser)
    add_json_flag(parser)
    add = parser.add_argument_group("environment").add_argument
    add("--world", metavar="DIR", help="a world for it (default: its own, if it has one)")
    add("--data", metavar="DIR", help="the games' folder, for alfworld, cooking and mars")
    add("--split", default="train", metavar="NAME", help="default: train")


def run(args: argparse.Namespace) -> int:
    with ticking("checking"):
        report, evidence = _check(args)
    rating, reason = rate(report, evidence) if evidence else (None, "")
    gaps = [gap.text for gap in evidence.gaps] if evidence else []
    if args.json:
        shown = {
            "findings": [finding._asdict() for finding in report.findings],
            "tests": {result.name: result.outcome for result in report.results},
            "checks_run": report.checks_run,
            "uncovered": report.uncovered,
            "not_checked": report.not_checked,
        }
        print(json.dumps(shown | ({"verdict": rating, "reason": reason, "gaps": gaps} if rating else {})))
    else:
        for finding in report.findings:
            print(finding, end="\n\n")
        for gap in report.uncovered if args.coverage else ():
            print("uncovered:", gap)
        for omission in report.not_checked:
            print("not checked:", printable(omission))
        for gap in gaps:
            print("gap:", printable(gap))
        print(_summary(report), *[printable(f"{rating}: {reason}")] * bool(rating), sep="\n")
    return 0 if report.passed and rating != "unverified" else 1


def _check(args: argparse.Namespace) -> tuple[CheckResult, Evidence | None]:
    could_be_an_environment = args.path in WITH_DATA or ":" in args.path
    if args.world or args.data or (could_be_an_environment and not os.path.exists(args.path)):
        from worldgen.api.check_environment import check_environment

        if args.strict:
            raise InputError("--strict rates a world's tests, and an environment has none; name the world")
        if args.tolerance is not None:
            raise InputError("--tolerance is for a simulator's transitions, and an environment has none")
        if args.problems or args.traces:
            raise InputError("problems and --traces are checked against a world; name the world alone")
        return check_environment(args.path, args.world, data=args.data, split=args.split), None
    request = request_for(
        args.path, args.problems, args.traces, args.sandbox, args.time_limit, args.tolerance
    )
    report = check_request(request)
    return report, evidence_for(request, report) if args.strict else None


def _summary(report: CheckResult) -> str:
    counts = Counter(finding.severity for finding in report.findings)
    totals = [f"{counts[kind]} {kind}{'s' * (counts[kind] != 1)}" for kind in ("error", "warning")]
    outcomes = [f"{count} {name}" for name, count in Counter(item.outcome for item in report.results).items()]
    tests = f" Tests: {', '.join(outcomes)}." if outcomes else ""
    return f"{', '.join(totals)}.{tests} Checked: {', '.join(report.checks_run)}."
