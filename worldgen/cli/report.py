"""Show runs as one HTML file that works offline: drafts and tests, scores, learned rules, and every step.

worldgen report house runs/planner runs/mpc --out report.html
"""

import argparse
import json

from worldgen.cli.flags import add_json_flag, positive
from worldgen.cli.progress import ticking


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("runs", nargs="+", metavar="RUN", help="a run, a world that holds one, or a folder of those")
    add("--out", metavar="FILE", help="default: report.html, or the next free name")
    add("--episodes", type=positive, default=1000, metavar="N", help="of a run, to step through (1000)")
    add("--game", default="", metavar="TEXT", help="step through only the episodes whose names hold this")
    add("--overwrite", action="store_true", help="replace the output if it exists")
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    from worldgen.api.report import write_report

    with ticking("reading the runs"):
        path = write_report(
            args.runs, args.out, episodes=args.episodes, game=args.game, overwrite=args.overwrite
        )
    print(json.dumps({"report": str(path)}) if args.json else f"the report is in {path}")
    return 0
