"""Generate text games from ByteSized32's specs, and check each by playing it.

worldgen bench bytesized32 data/test_prompts --model gpt-5-mini --out results
"""

import argparse
import json
from statistics import fmean

from worldgen.cli.flags import add_json_flag, add_sandbox_flag, positive
from worldgen.cli.model_flags import add_model_flags, model_settings
from worldgen.cli.progress import progress_line

_COLUMNS = ("starts", "lists_actions", "runnable", "matches_spec", "winnable")
_MARKS = {True: "yes", False: "no", None: "-"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("specs", metavar="SPECS", help="a folder of specs as .txt files, or one spec")
    add("--limit", type=positive, metavar="N", help="only the first N specs")
    add("--worlds", metavar="DIR", help="check the worlds in this folder, and generate none")
    add_sandbox_flag(parser)
    add("--out", default="bytesized32-results", metavar="DIR", help="default: bytesized32-results")
    add_json_flag(parser)
    add_model_flags(parser)


def run(args: argparse.Namespace) -> int:
    from worldgen.api.bench_programs import bench_bytesized32  # takes seconds, which --help should not

    with progress_line() as progress:
        results = bench_bytesized32(
            args.specs,
            args.out,
            limit=args.limit,
            worlds=args.worlds,
            model=model_settings(args),
            sandbox=args.sandbox,
            progress=progress,
        )
    shares = {column: fmean(bool(getattr(item, column)) for item in results) for column in _COLUMNS}
    if args.json:
        print(json.dumps({**shares, "items": [item.model_dump() for item in results]}))
        return 0
    print(f"{'':<16}", *(f"{column.replace('_', ' '):>14}" for column in _COLUMNS))
    for item in results:
        print(f"{item.spec:<16}", *(f"{_MARKS[getattr(item, column)]:>14}" for column in _COLUMNS))
    print(f"{f'all {len(results)}':<16}", *(f"{share:>14.1%}" for share in shares.values()))
    return 0
