"""Reading users' files, and writing ours so that nothing is lost."""

import fcntl
import hashlib
import logging
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias, TypeVar

from pydantic import BaseModel, ValidationError

from worldgen.errors import InputError, planner_errors
from worldgen_planner import encoding

Location: TypeAlias = str | os.PathLike[str]
_Record = TypeVar("_Record", bound=BaseModel)
_logger = logging.getLogger(__name__)


@planner_errors()
def read_text(path: Location) -> str:
    """A user's text file, whatever its encoding and line ends."""
    return encoding.read_text(path)


@planner_errors()
def read_bytes(path: Location) -> bytes:
    """A user's file of any kind, within the same limit on size."""
    return encoding.read_bytes(path)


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
    newline = "\r\n" if line_ends_of and b"\r\n" in read_bytes(line_ends_of) else None
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8", errors="replace", newline=newline)


def write_new(path: Path, text: str) -> None:
    """Refuses to replace a file, even one that another command has only just written."""
    with claimed(path, wait=True):
        require_no_file(path)
        write_whole(path, text)


def require_no_file(path: Location) -> None:
    if os.path.lexists(path):
        raise InputError(f"{path} already exists; remove it or choose another name")


def copy_whole(source: Path, path: Path) -> None:
    with replacing(path) as partial:
        shutil.copyfile(source, partial)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a temporary path that no other writer has. What is written there then takes the file's place."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name[:200]}.{secrets.token_hex(4)}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def claimed(path: Path, wait: bool = False) -> Iterator[None]:
    """Keeps other commands from writing the path meanwhile."""
    path.parent.mkdir(parents=True, exist_ok=True)
    marker = path.with_name(f".{path.name[:200]}.lock")
    while True:
        with marker.open("ab") as file:
            lock(file, f"another process is writing {path}", wait)
            if os.fstat(file.fileno()).st_nlink:  # or the holder before us has removed it meanwhile
                try:
                    yield
                finally:
                    marker.unlink(missing_ok=True)
                return


def lock(file: BinaryIO, refusal: str, wait: bool = False) -> None:
    """The system lifts the lock when the file is closed or the process ends, however it ends."""
    try:
        fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
    except BlockingIOError:
        raise InputError(refusal) from None


def digests(paths: Iterable[Location]) -> dict[str, str]:
    """A hash of each file's content, by its path, to tell later whether it has changed."""
    return {str(Path(path)): digest_of(path)[:16] for path in paths if os.path.isfile(path)}


def digest_of(path: Location) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def new_folder(path: Path) -> Path:
    """Makes a folder for output, unless that would overwrite something."""
    require_empty(path)
    path.mkdir(parents=True, exist_ok=True)
    return path


def require_empty(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already exists and is not an empty folder; remove it or choose another")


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
