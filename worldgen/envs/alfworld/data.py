"""Finds the games in an ALFWorld data folder."""

import logging
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from worldgen.envs.alfworld.game_file import GAME_FILE, TASK_FILE, read_json_object
from worldgen.errors import InputError
from worldgen.files import Location
from worldgen.settings import setting

GAMES_FOLDER = "json_2.1.1"
SPLITS = ("train", "valid_train", "valid_seen", "valid_unseen")
EVALUATION_SPLITS = ("valid_seen", "valid_unseen")
TASK_TYPES = (  # ALFWorld's configuration numbers these from 1
    "pick_and_place_simple",
    "look_at_obj_in_light",
    "pick_clean_then_place_in_recep",
    "pick_heat_then_place_in_recep",
    "pick_cool_then_place_in_recep",
    "pick_two_obj_and_place",
)
_ALIASES = {"eval_in_distribution": "valid_seen", "eval_out_of_distribution": "valid_unseen"}

_log = logging.getLogger(__name__)


class GameEntry(NamedTuple):
    """A game that has been found or made, for `open_game`."""

    path: Path  # of game.tw-pddl
    name: str  # its folder, relative to the split's
    task_type: str


def data_folder(given: Location | None = None) -> Path:
    """The given folder, else the user's setting, else where `alfworld-download` puts the data."""
    return Path(os.path.expanduser(given or setting("data") or "~/.cache/alfworld"))


def splits_folder(data: Path) -> Path:
    """Users name either that folder or the one above it."""
    return data if data.name == GAMES_FOLDER else data / GAMES_FOLDER


def split_name(name: str) -> str:
    """The split's folder, for its own name or for ALFWorld's alias of it."""
    if name not in (*SPLITS, *_ALIASES):
        raise InputError(f"there is no split called {name!r}; choose from {', '.join([*SPLITS, *_ALIASES])}")
    return _ALIASES.get(name, name)


def split_games(data: Path, split: str) -> list[GameEntry]:
    """The games of a split, sorted by name. There is at least one."""
    root = splits_folder(data)
    folder = root / split_name(split)
    if games := sorted(walk_games(folder), key=lambda game: game.name):
        return games
    if folder.is_dir():
        cause = f"{folder} holds no solvable {GAME_FILE} with a {TASK_FILE} beside it"
    elif present := [name for name in SPLITS if (root / name).is_dir()]:
        cause = f"{root} has no split {folder.name}, only {', '.join(present)}"
    else:
        cause = f"{data} holds no ALFWorld games" if data.is_dir() else f"there is no folder {data}"
    raise NoGamesError(cause)


class NoGamesError(InputError):
    """Nothing to play was found."""


def walk_games(folder: Path) -> Iterator[GameEntry]:
    """The games that ALFWorld's loader keeps, in its order, which is the file system's.

    A damaged game file is listed: the fault is reported to whoever opens it.
    """
    for root, _, files in os.walk(folder, topdown=False):
        name = Path(root).relative_to(folder).as_posix()
        if GAME_FILE not in files or TASK_FILE not in files or "movable" in name or "Sliced" in name:
            continue
        path = Path(root, GAME_FILE)
        if (task_type := _task_type(Path(root))) in TASK_TYPES and _may_be_solvable(path):
            yield GameEntry(path, name, task_type)


def _task_type(folder: Path) -> str:
    try:
        task_type = read_json_object(folder / TASK_FILE).get("task_type")
        if not isinstance(task_type, str):
            raise InputError(f"{folder / TASK_FILE}: it names no task_type")
    except InputError as error:
        _log.warning("%s; going by the folder's name", error)
        return folder.parent.name.partition("-")[0]
    return task_type


def _may_be_solvable(path: Path) -> bool:
    try:
        fields = read_json_object(path)
        return bool(fields.get("solvable", "pddl_problem" not in fields))
    except InputError:
        return True
