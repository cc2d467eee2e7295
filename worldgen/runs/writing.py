"""Opens a run to write to: a new one, or one that was stopped."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from worldgen.errors import InputError
from worldgen.files import new_folder
from worldgen.runs.events import Started
from worldgen.runs.log import LOG_NAME, Run, open_run


@contextmanager
def started_or_resumed(folder: Path, started: Started) -> Iterator[Run]:
    """Keeps other processes out meanwhile. A run is resumed only with the settings that it began with."""
    if not (folder / LOG_NAME).is_file():
        new_folder(folder)
    with (folder / LOG_NAME).open("ab+") as log:
        _lock(log, folder)
        log.seek(0)
        if not (first := log.readline()).endswith(b"\n") and b'{"event":"started"'.startswith(first[:18]):
            log.truncate(0)  # nothing but a torn first line
            Run(folder, started).append(started)
        run = open_run(folder)
        if changed := differences(run.started, started):
            raise InputError(
                f"{folder} holds a run with other input ({', '.join(changed)}); remove it or choose another"
            )
        yield run


def differences(old: Started, new: Started) -> list[str]:
    """The names of the settings that differ. One that an older release did not record does not count."""
    if old.kind != new.kind:
        return [f"it is a run of {old.kind}"]
    settings = new.model_dump(mode="json")["settings"]
    return [name for name, value in settings.items() if old.settings.get(name, value) != value]


def _lock(log: BinaryIO, folder: Path) -> None:
    """The system lifts the lock when the process ends, however it ends."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(log, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another process is working on the run in {folder}") from None
