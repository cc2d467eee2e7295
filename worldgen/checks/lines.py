"""Reads a JSON Lines file of records, such as the transitions of a trace."""

import json
import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from worldgen.errors import InputError
from worldgen.files import describe, read_text

_Record = TypeVar("_Record", bound=BaseModel)


def read_lines(path: Path, model: type[_Record]) -> list[tuple[int, _Record]]:
    """Each record with its line number. Raises InputError for the first bad line, or if there are none."""
    records = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line := line.lstrip("\ufeff").strip():  # joined files keep their byte-order marks
            records.append((number, _record(line, model, f"{path}:{number}")))
    if not records:
        raise InputError(f"{path} is empty; expected one JSON object a line")
    return records


def _record(line: str, model: type[_Record], place: str) -> _Record:
    if line.startswith("["):
        raise InputError(
            f"{place}: expected one JSON object a line, found a list; drop its brackets and commas"
        )
    try:
        value = json.loads(line)
    except (ValueError, RecursionError) as error:
        cause = (
            f"{error.msg.removesuffix(' at')} at column {error.colno}"
            if isinstance(error, json.JSONDecodeError)
            else error
        )
        raise InputError(f"{place}: expected one JSON object a line: {cause}") from None
    if not isinstance(value, dict):
        raise InputError(f"{place}: expected one JSON object a line, found {line!r:.40}")
    _refuse_misnamed(value, model, place)
    try:
        return model.model_validate(value)
    except ValidationError as error:
        others = ", ".join(f"{name!r:.40}" for name in value if name not in model.model_fields)
        is_missing = any(item["type"] == "missing" for item in error.errors())
        note = f"; the line has the unknown fields {others:.200}" if others and is_missing else ""
        raise InputError(f"{place}: {describe(error)}{note}") from None


def _refuse_misnamed(value: Mapping[str, object], model: type[BaseModel], place: str) -> None:
    """Other fields are allowed, so an optional field with a slip in its name would be lost in silence."""
    absent = {name.replace("_", ""): name for name in model.model_fields if name not in value}
    for name in value if absent else ():
        letters = re.sub(r"[\W_]", "", name.lower())[:40]
        if name not in model.model_fields and (meant := get_close_matches(letters, absent, 1, 0.88)):
            raise InputError(f"{place}: there is no field {name!r:.40}; did you mean {absent[meant[0]]}?")
