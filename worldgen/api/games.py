"""ALFWorld games: opening, finding, downloading and making them."""

import shutil
from collections.abc import Callable
from pathlib import Path

from worldgen.batch import Progress
from worldgen.envs.alfworld.data import (
    GAMES_FOLDER,
    GameEntry,
    data_folder,
    split_name,
)
from worldgen.envs.alfworld.engines import open_game
from worldgen.envs.alfworld.finding import find_games
from worldgen.envs.alfworld.generator.writing import WORDINGS, WordingName, write_game
from worldgen.errors import InputError
from worldgen.files import Location, claimed, require_empty

__all__ = ["download_games", "find_games", "make_games", "open_game"]

MAX_GAMES = 1_000_000


def download_games(data: Location | None = None, *, mirror: str | None = None) -> Path:
    """Fetches ALFWorld's games into `data`, with the defaults of `find_games`, and returns that folder.

    Files that are already there are kept. `mirror` is a URL that stands in for ALFWorld's releases.
    """
    from worldgen.envs.alfworld.download import download

    folder = data_folder(data)
    download(folder, mirror)
    return folder


def make_games(
    out: Location,
    count: int = 60,
    *,
    seed: int = 0,
    split: str = "train",
    wording: WordingName = "current",
    progress: Callable[[Progress], None] = lambda progress: None,
) -> list[GameEntry]:
    """Writes new, solvable games, of the six task types in turn, as a split of the data folder `out`.

    The same seed and split give the same games, and a larger count only adds to them.
    """
    if not 1 <= count <= MAX_GAMES:
        raise InputError(f"the number of games must be from 1 to {MAX_GAMES:,}, not {count}")
    if wording not in WORDINGS:
        raise InputError(f"there is no wording called {wording!r}; choose {' or '.join(WORDINGS)}")
    games, tracker = [], Progress(count, 0)
    with claimed(folder := Path(out, GAMES_FOLDER, split_name(split))):
        require_empty(folder)
        # A short split would pass for a whole one, so it gets its place only at the end.
        partial = folder.with_name(f".{folder.name}.partial") / folder.name
        shutil.rmtree(partial.parent, ignore_errors=True)
        for index in range(count):
            game = write_game(partial, seed, index, wording)
            games.append(game._replace(path=folder / game.path.relative_to(partial)))
            progress(tracker.advance(game.name))
        partial.replace(folder.resolve())
        partial.parent.rmdir()
    return games
