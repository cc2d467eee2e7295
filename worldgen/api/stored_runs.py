"""Finds the runs that a user means."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from worldgen.errors import InputError
from worldgen.files import Location
from worldgen.runs import Run, open_run
from worldgen.runs.log import LOG_NAME
from worldgen.world.folder import MAIN_FILES, open_world


def find_runs(given: Location | Iterable[Location]) -> list[Run]:
    """Each path is a run, a world that holds one, or a folder of those. No run is listed twice."""
    if not (paths := [given] if isinstance(given, str | os.PathLike) else list(given)):
        raise InputError("name at least one run")
    return list({run.folder.resolve(): run for path in paths for run in _runs_in(Path(path))}.values())


def _runs_in(path: Path) -> Iterator[Run]:
    if path.name == LOG_NAME and path.is_file():
        path = path.parent
    if any((path / name).is_file() for name in MAIN_FILES.values()):
        open_world(path)  # refuses a newer format
    folders = sorted(log.parent for log in path.rglob(LOG_NAME) if log.stat().st_size)  # or it never began
    yield from map(open_run, folders or [path])
