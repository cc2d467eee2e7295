"""Write Text2World's domains in one shot and with the team, and score both against the gold domains.

    worldgen bench text2world our_benchmark.json --limit 12 --model gpt-5-mini --out results

The budgets hold for each item. Exits with 3 if some items are unfinished.
"""

import argparse
import json

from worldgen.cli.flags import add_json_flag, add_sandbox_flag, positive
from worldgen.cli.model_flags import add_model_flags, model_settings
from worldgen.cli.progress import progress_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="the benchmark's our_benchmark.json")
    add("--ids", type=int, nargs="+", default=(), metavar="ID", help="only these items")
    add("--limit", type=positive, metavar="N", help="draw this many items")
    add("--seed", type=int, default=0, metavar="N", help="for the draw (default: 0)")
    add("--workers", type=positive, default=4, metavar="N", help="items at a time (default: 4)")
    add_sandbox_flag(parser)
    add("--out", default="text2world-results", metavar="DIR", help="default: text2world-results")
    add_json_flag(parser)
    add_model_flags(parser)


def run(args: argparse.Namespace) -> int:
    from worldgen.api.bench_text2world import bench_text2world  # takes seconds, which --help should not

    with progress_line() as progress:
        results = bench_text2world(
            args.file,
            args.out,
            model=model_settings(args),
            ids=args.ids,
            limit=args.limit,
            seed=args.seed,
            workers=args.workers,
            sandbox=args.sandbox,
            progress=progress,
        )
    means = results.means()
    worse = [item.id for item in results.items if item.made_worse]
    if args.json:
        items = [item.model_dump() for item in results.items]
        print(json.dumps({**means, "made_worse": worse, "unfinished": results.unfinished, "items": items}))
    else:
        print(f"{f'{len(results.items)} items':<18}", *(f"{column:>12}" for column in means))
        for metric in means["team"]:
            print(f"{metric:<18}", *(f"{column[metric]:>12,.1f}" for column in means.values()))
        print(f"made worse by repair: {', '.join(map(str, worse)) or 'none'}")
        if results.unfinished:
            print(f"unfinished, and in no mean: {', '.join(map(str, results.unfinished))}")
    return 3 if results.unfinished else 0
