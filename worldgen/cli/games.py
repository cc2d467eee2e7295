"""Make new, solvable household games in ALFWorld's format, or download ALFWorld's own.

worldgen games --count 600 --out my-games
worldgen play alfworld --data my-games --split train

worldgen games --download
"""

import argparse
import json
import shlex

from worldgen.api.games import download_games, make_games
from worldgen.cli.flags import add_json_flag
from worldgen.cli.progress import progress_line
from worldgen.envs.alfworld.data import SPLITS
from worldgen.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", help="the data folder; --download defaults to ALFWORLD_DATA")
    making = parser.add_argument_group("making games")
    making.add_argument(
        "--count", type=int, metavar="N", help="the six task types come in turn (default: 60)"
    )
    making.add_argument(
        "--seed", type=int, metavar="N", help="the same seed makes the same games (default: 0)"
    )
    making.add_argument("--split", metavar="NAME", help=f"one of {', '.join(SPLITS)} (default: train)")
    making.add_argument(
        "--wording", choices=("current", "legacy"), help="legacy is ALFWorld's before 0.4 (default: current)"
    )
    fetching = parser.add_argument_group("downloading games")
    fetching.add_argument("--download", action="store_true", help="fetch ALFWorld's games instead")
    fetching.add_argument("--mirror", metavar="URL", help="a copy of ALFWorld's releases to fetch them from")
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    names = ("count", "seed", "split", "wording")
    options = {name: value for name in names if (value := getattr(args, name)) is not None}
    if args.download:
        if options:
            raise InputError(f"--{next(iter(options))} is for making games, and does not go with --download")
        data = download_games(args.out, mirror=args.mirror)
        print(json.dumps({"data": str(data)}) if args.json else f"ALFWorld's games are in {data}")
        return 0
    if args.mirror:
        raise InputError("--mirror needs --download")
    if not args.out:
        raise InputError("name a folder for the games with --out")
    with progress_line() as progress:
        games = make_games(args.out, **options, progress=progress)
    play = ["worldgen", "play", "alfworld", "--data", args.out, "--split", options.get("split", "train")]
    made = f"Made {len(games)} game{'s' * (len(games) != 1)}. To play: {shlex.join(play)}"
    print(json.dumps({"data": args.out, "games": len(games)}) if args.json else made)
    return 0
