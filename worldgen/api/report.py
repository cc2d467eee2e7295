"""Showing runs as a web page."""

from collections.abc import Iterable
from pathlib import Path

from worldgen.api.stored_runs import find_runs
from worldgen.errors import InputError
from worldgen.files import Location, unused_path, write_new, write_whole
from worldgen.report.page import render

MAX_RUNS = 1000


def write_report(
    runs: Location | Iterable[Location],
    out: Location | None = None,
    *,
    episodes: int = 1000,
    game: str = "",
    overwrite: bool = False,
) -> Path:
    """Writes one HTML file that works offline, and returns its path: `out`, or else a new report.html.

    Each of `runs` is a run, a world that holds one, or a folder of those. The scores cover every episode, and
    at most `episodes` of each run can be stepped through: those whose names hold the text `game`. Raises
    InputError for bad input, and for an `out` that exists.
    """
    path = Path(out) if out else Path("report.html") if overwrite else unused_path(Path("report.html"))
    if path.is_dir() or path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path} cannot be the report; name a file that ends in .html")
    if path.exists() and not overwrite:
        raise InputError(f"{path} already exists; choose another name, or pass --overwrite")
    if episodes < 1:
        raise InputError(f"the number of episodes to show must be at least 1, not {episodes}")
    if len(found := find_runs(runs)) > MAX_RUNS:
        raise InputError(f"a report holds at most {MAX_RUNS:,} runs, and these are {len(found):,}")
    (write_whole if overwrite else write_new)(path, render(found, episodes, game))
    return path
