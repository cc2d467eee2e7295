"""Reading users' files, and writing ours so that nothing is lost."""

import logging
import os
from pathlib import Path
from typing import TypeAlias, TypeVar

from pydantic import BaseModel, ValidationError

import worldgen_planner
from worldgen.errors import InputError, planner_errors

Location: TypeAlias = str | os.PathLike[str]
_Record = TypeVar("_Record", bound=BaseModel)
_logger = logging.getLogger(__name__)


@planner_errors()
def read_text(path: Location) -> str:
    """A user's text file, whatever its encoding and line ends."""
    return worldgen_planner.read_text(path)


def read_record(model: type[_Record], path: Path) -> _Record:
    """A JSON file, checked against the model."""
    try:
        return model.model_validate_json(read_text(path))
    except ValidationError as error:
        raise InputError(f"{path}: {describe(error)}") from None


def describe(error: ValidationError) -> str:
    """The first few causes, each with the field that it is about."""
    causes = [(".".join(map(str, item["loc"])), item["msg"]) for item in error.errors()[:5]]
    return "; ".join(
        f"{field}: " * bool(field) + text.removeprefix("Value error, ") for field, text in causes
    )


def write_whole(path: Path, text: str, line_ends_of: Path | None = None) -> None:
    """Readers see the old file or the new one, never a part.

    It gets Windows' line ends if the file `line_ends_of` has them, since reading a file drops them.
    """
    newline = "\r\n" if line_ends_of and b"\r\n" in line_ends_of.read_bytes() else None
    partial = path.with_name(f".{path.name}.partial")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial.write_text(text, encoding="utf-8", errors="replace", newline=newline)
    partial.replace(path)


def new_folder(path: Path) -> Path:
    """Makes a folder for output, unless that would overwrite something."""
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise InputError(f"{path} already exists and is not an empty folder; remove it or choose another")
    path.mkdir(parents=True, exist_ok=True)
    return path


def set_aside(path: Path) -> None:
    """Keeps a file that is about to be replaced, and that the user may have edited."""
    kept = path.rename(unused_path(path.with_stem(f"{path.stem}-earlier")))
    _logger.warning("%s is being replaced; what it held is in %s", path, kept)


def unused_path(path: Path) -> Path:
    """The path, or the first of path-2, path-3, ... that does not exist."""
    candidate, number = path, 1
    while candidate.exists():
        number += 1
        candidate = path.with_stem(f"{path.stem}-{number}")
    return candidate
