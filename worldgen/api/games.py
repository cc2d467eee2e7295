"""ALFWorld games: opening, finding, downloading and making them."""

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Literal, overload

from worldgen.batch import Progress
from worldgen.envs.alfworld.data import (
    GAMES_FOLDER,
    GameEntry,
    NoGamesError,
    data_folder,
    split_games,
    split_name,
)
from worldgen.envs.alfworld.game import Engine, Game
from worldgen.envs.alfworld.game_file import GAME_FILE
from worldgen.envs.alfworld.generator.writing import WORDINGS, Wording, write_game
from worldgen.envs.alfworld.native.game import NativeGame
from worldgen.envs.alfworld.official import OfficialGame
from worldgen.errors import InputError
from worldgen.files import Location, new_folder

MAX_GAMES = 1_000_000


@overload
def open_game(path: Location, engine: Literal["native"] = "native") -> NativeGame: ...
@overload
def open_game(path: Location, engine: Engine) -> Game: ...
def open_game(path: Location, engine: Engine = "native") -> Game:
    """Loads a `game.tw-pddl`. Raises InputError, naming the file and the fault, if it is damaged."""
    if engine == "native":
        return NativeGame(Path(path))
    if engine == "official":
        return OfficialGame(Path(path))
    raise InputError(f"there is no engine called {engine!r}; choose native or official")


def find_games(
    data: Location | None = None, split: str = "valid_unseen", *, offer_download: bool = False
) -> list[GameEntry]:
    """The games of a split that ALFWorld's own loader keeps, sorted by name.

    `data` holds `json_2.1.1/`, and defaults to `ALFWORLD_DATA`, then to `~/.cache/alfworld`. Where it has
    no games, `offer_download` asks on the terminal whether to fetch them. Raises InputError rather than
    return none.
    """
    folder = data_folder(data)
    try:
        return split_games(folder, split)
    except NoGamesError as error:
        from worldgen.envs.alfworld.download import download, user_wants_download

        missing = folder.name != GAMES_FOLDER and not any(folder.glob(f"{GAMES_FOLDER}/*/*/*/{GAME_FILE}"))
        if not (offer_download and missing and user_wants_download(folder)):
            target = shlex.quote(str(folder.parent if folder.name == GAMES_FOLDER else folder))
            raise InputError(
                f"{error}. Set --data or ALFWORLD_DATA to the folder that holds {GAMES_FOLDER}/, or fetch"
                f" ALFWorld's games with `worldgen games --download --out {target}`"
            ) from None
    download(folder)
    return split_games(folder, split)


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
    wording: Wording = "current",
    progress: Callable[[Progress], None] = lambda progress: None,
) -> list[GameEntry]:
    """Writes new, solvable games, of the six task types in turn, as a split of the data folder `out`.

    The same seed and split give the same games, and a larger count only adds to them.
    """
    if not 1 <= count <= MAX_GAMES:
        raise InputError(f"the number of games must be from 1 to {MAX_GAMES:,}, not {count}")
    if wording not in WORDINGS:
        raise InputError(f"there is no wording called {wording!r}; choose {' or '.join(WORDINGS)}")
    folder = new_folder(Path(out, GAMES_FOLDER, split_name(split)))
    games, tracker = [], Progress(count, 0)
    for index in range(count):
        games.append(write_game(folder, seed, index, wording))
        progress(tracker.advance(games[-1].name))
    return games
