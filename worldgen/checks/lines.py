"""Reads a JSON Lines file of records, such as the transitions of a trace."""

import json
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
        raise InputError(f"{place}: expected one JSON object a line, found a {type(value).__name__}")
    try:
        return model.model_validate(value)
    except ValidationError as error:
        raise InputError(f"{place}: {describe(error)}") from None
