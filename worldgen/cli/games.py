"""Make new, solvable household games in ALFWorld's format, or download ALFWorld's own.

worldgen games --count 600 --out my-games
worldgen play alfworld --data my-games --split train

worldgen games --download
"""

import argparse
import shlex

from worldgen.api.games import download_games, make_games
from worldgen.envs.alfworld.data import SPLITS
from worldgen.errors import InputError
from worldgen.findings import printable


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


def run(arguments: argparse.Namespace) -> int:
    names = ("count", "seed", "split", "wording")
    options = {name: value for name in names if (value := getattr(arguments, name)) is not None}
    if arguments.download:
        if options:
            raise InputError(f"--{next(iter(options))} is for making games, and does not go with --download")
        print(printable(f"ALFWorld's games are in {download_games(arguments.out, mirror=arguments.mirror)}"))
        return 0
    if arguments.mirror:
        raise InputError("--mirror needs --download")
    if not arguments.out:
        raise InputError("name a folder for the games with --out")
    games = make_games(arguments.out, **options)
    play = ["worldgen", "play", "alfworld", "--data", arguments.out, "--split", options.get("split", "train")]
    print(printable(f"Made {len(games)} game{'s' * (len(games) != 1)}. To play: {shlex.join(play)}"))
    return 0
