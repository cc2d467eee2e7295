"""Reads `game.tw-pddl`: a JSON object that holds a PDDL domain, a problem and a text grammar."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from worldgen.errors import InputError
from worldgen.files import read_text

GAME_FILE = "game.tw-pddl"
TASK_FILE = "traj_data.json"


class GameFile(NamedTuple):
    pddl_domain: str
    grammar: str
    pddl_problem: str


def read_game_file(path: Path) -> GameFile:
    fields = read_json_object(path)
    for name in GameFile._fields:
        if not isinstance(fields.get(name), str):
            raise InputError(f'{path}: the field "{name}" is {"not text" if name in fields else "missing"}')
    return GameFile(*(fields[name] for name in GameFile._fields))


def read_json_object(path: Path) -> dict[str, Any]:
    try:
        fields = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}:{error.colno}: not valid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError(f"{path}: the JSON is nested too deeply, or holds too long a number") from None
    if not isinstance(fields, dict):
        raise InputError(f"{path}: expected a JSON object")
    return fields
