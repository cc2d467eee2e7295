"""Finds a split's games for a user, who may not have downloaded them yet."""

import shlex

from worldgen.envs.alfworld.data import GAMES_FOLDER, GameEntry, NoGamesError, data_folder, split_games
from worldgen.envs.alfworld.game_file import GAME_FILE
from worldgen.errors import InputError
from worldgen.files import Location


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
