"""Watch an agent fail in a house with a changed rule, learn the rule, and win. It needs no set-up.

worldgen demo --out worldgen-demo
"""

import argparse
import shlex

from worldgen.cli.flags import add_json_flag
from worldgen.cli.progress import progress_line

_NEXT = """
Try next:
  worldgen play alfworld --data {games} --split train --world {world}
  worldgen play alfworld                         the real ALFWorld games; it offers to download them
  worldgen play alfworld --policy mpc --model M  a language model, kept right by the planner
  worldgen generate SPEC.md --model M            a tested world from your own description
The last two need OPENAI_API_KEY or OPENAI_BASE_URL."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        metavar="DIR",
        help="an earlier demo there is replaced (default: a new folder, worldgen-demo)",
    )
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    try:
        return _show(args)
    except KeyboardInterrupt:
        raise KeyboardInterrupt from None  # without its parts' notes on resuming: a demo starts afresh


def _show(args: argparse.Namespace) -> int:
    from worldgen.api.demo import demo

    if args.json:
        with progress_line() as progress:
            print(demo(args.out, progress=progress).model_dump_json())
    else:
        folder = demo(args.out, progress=lambda text: print(text, flush=True)).folder
        print(_NEXT.format(**{name: shlex.quote(str(folder / name)) for name in ("games", "world")}))
    return 0
