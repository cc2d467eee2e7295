"""Writes and reads a run's JSON Lines log."""

import json
import logging
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from worldgen.errors import InputError
from worldgen.files import describe, new_folder
from worldgen.runs.events import FORMAT, Event, Record, Started

LOG_NAME = "events.jsonl"

_EVENT: TypeAdapter[Event] = TypeAdapter(Event)
_Wanted = TypeVar("_Wanted", bound=Record)
_logger = logging.getLogger(__name__)


class Run:
    def __init__(self, folder: Path, started: Started) -> None:
        self.folder = folder
        self.started = started
        self._log = folder / LOG_NAME
        self._lock = threading.Lock()
        self._torn: set[int] = set()  # the lines already warned of

    def append(self, event: Event) -> None:
        # json escapes the lone surrogates that a model's reply can hold, which pydantic refuses to write.
        line = json.dumps(event.model_dump(), separators=(",", ":")).encode() + b"\n"
        try:
            with self._lock, self._log.open("ab+") as log:
                if log.tell():
                    log.seek(-1, 2)
                    if log.read(1) != b"\n":  # a crash tore the last line: keep it apart from this one
                        line = b"\n" + line
                log.write(line)
        except OSError as error:  # such as a full disk
            failure = InputError(f"cannot write to {self._log}: {error.strerror}.")
            failure.stops_batch = True
            raise failure from None

    def clear(self) -> None:
        """Leaves only the first line."""
        with self._log.open("rb+") as log:
            log.truncate(len(log.readline()))

    def events(self, wanted: type[_Wanted]) -> Iterator[_Wanted]:
        """Streams the events of one type; `Record` gives them all."""
        with self._log.open("rb") as log:
            for number, line in enumerate(log, 1):
                if line.isspace():
                    continue
                try:
                    event = _EVENT.validate_python(json.loads(line))
                except ValidationError as error:
                    raise InputError(
                        f"{self._log}:{number}: not an event of a run: {describe(error)}"
                    ) from None
                except ValueError:
                    if number not in self._torn:
                        _logger.warning("%s:%d: skipped a line that was not written whole", self._log, number)
                    self._torn.add(number)
                    continue
                if isinstance(event, wanted):
                    yield event


def start_run(folder: Path, started: Started) -> Run:
    run = Run(new_folder(folder), started)
    run.append(started)
    return run


def open_run(path: Path) -> Run:
    """Opens a run's folder, or a world that holds one in `run/`."""
    folder = next((at for at in (path, path / "run") if (at / LOG_NAME).is_file()), None)
    if folder is None:
        cause = f"it holds no {LOG_NAME}" if path.is_dir() else "there is no such folder"
        raise InputError(f"{path} is not a run: {cause}")
    try:
        with (folder / LOG_NAME).open("rb") as log:
            header = json.loads(log.readline())
        if header["format"] > FORMAT:
            raise InputError(f"{path} is a run of format {header['format']}; upgrade worldgen to read it")
        return Run(folder, Started.model_validate(header))
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{folder / LOG_NAME}:1: this is not the first line of a run") from None
