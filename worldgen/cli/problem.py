"""Build a PDDL problem from CSV or XLSX files.

    worldgen problem fleet --tables robots.csv aisles.csv orders.csv --out monday.pddl
    worldgen problem fleet --tables week.xlsx --task "deliver the urgent orders" --out urgent.pddl

The first time, a model sees the headers and a few rows, and writes a mapping. That is saved in the
world, so later files with the same columns need no model.
"""

import argparse
import json
import sys

from worldgen.api.tables import problem_from_tables
from worldgen.cli.flags import add_json_flag
from worldgen.cli.model_flags import add_model_flags, model_settings
from worldgen.cli.progress import progress_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("world", metavar="WORLD", help="a world, or a PDDL domain")
    add("--tables", metavar="FILE", nargs="+", action="extend", required=True, help="CSV or XLSX files")
    add("--task", metavar="WORDS", default="", help="what to achieve, if the spec and tables leave it open")
    add("--out", metavar="FILE", required=True, help="a new file for the problem")
    add("--mapping", metavar="FILE", help="where the mapping is kept (default: WORLD/mapping.json)")
    add("--remap", action="store_true", help="have the model write the mapping anew; the earlier one is kept")
    add("--decimal", choices=["point", "comma"], help="the decimal mark in numbers such as 1,234")
    add(
        "--encoding",
        metavar="NAME",
        help="of CSV files that are not Unicode, such as cp1250 (default: a guess)",
    )
    add_json_flag(parser)
    add_model_flags(parser)


def run(args: argparse.Namespace) -> int:
    options = {
        name: getattr(args, name) for name in ("task", "out", "mapping", "remap", "decimal", "encoding")
    }
    with progress_line() as show:
        built = problem_from_tables(
            args.world, args.tables, model=model_settings(args), progress=show, **options
        )
    if args.json:
        facts = {"problem": args.out, "mapping": str(built.mapping), "task": built.task}
        findings = [warning._asdict() for warning in built.warnings]
        print(json.dumps({**facts, "findings": findings, "calls": built.calls, "tokens": built.tokens}))
        return 0
    for warning in built.warnings:
        print(warning, file=sys.stderr)
    if built.calls:
        print(f"wrote {args.out}, and saved the model's mapping as {built.mapping} ({built.tokens:,} tokens)")
    else:
        print(f"wrote {args.out} with the saved mapping {built.mapping}")
    if built.task and not args.task:
        print(f"its task is: {built.task}")
    return 0
