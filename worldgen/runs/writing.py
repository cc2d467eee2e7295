"""Opens a run to write to: a new one, or one that was stopped."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from worldgen.errors import InputError
from worldgen.files import lock, new_folder
from worldgen.runs.events import Started
from worldgen.runs.log import LOG_NAME, Run, open_run


@contextmanager
def started_or_resumed(folder: Path, started: Started) -> Iterator[Run]:
    """Keeps other processes out meanwhile. A run is resumed only with the settings that it began with."""
    if not (folder / LOG_NAME).is_file():
        new_folder(folder)
    with (folder / LOG_NAME).open("ab+") as log:
        lock(log, f"another process is working on the run in {folder}")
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
    """Names the files, or else the settings, that differ. One that was not recorded does not count."""
    if old.kind != new.kind:
        return [f"it is a run of {old.kind}"]
    if edited := [path for path, digest in new.files.items() if old.files.get(path, digest) != digest]:
        return [f"{path} has changed" for path in edited[:5]]
    settings = new.model_dump(mode="json")["settings"]
    return [name for name, value in settings.items() if old.settings.get(name, value) != value]
