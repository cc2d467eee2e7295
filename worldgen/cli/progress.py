"""Shows on stderr that long work is going on. A file or a pipe gets a line only now and then."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from worldgen.cli.terminal import redraw

if TYPE_CHECKING:
    from worldgen.batch import Progress

_SECONDS_BETWEEN_LINES = 15


@contextmanager
def progress_line() -> Iterator[Callable[["Progress | str"], None]]:
    """On a terminal, a count keeps one line and words get their own. A failed item is always shown."""
    is_terminal, shown = sys.stderr.isatty(), time.monotonic()

    def show(progress: "Progress | str") -> None:
        nonlocal shown
        if isinstance(progress, str):
            line, stays = progress, is_terminal
        else:
            line, stays = " ".join(f"[{progress}] {progress.news}".split()), progress.failed
        if stays or (not is_terminal and time.monotonic() - shown > _SECONDS_BETWEEN_LINES):
            print(line, file=sys.stderr)
            shown = time.monotonic()
        elif is_terminal:
            redraw(line)

    try:
        yield show
    finally:
        redraw("")


@contextmanager
def ticking(doing: str) -> Iterator[None]:
    """For work that cannot be counted: a terminal sees the seconds pass."""
    if not sys.stderr.isatty():
        yield
        return
    import threading

    over, began = threading.Event(), time.monotonic()

    def tick() -> None:
        while not over.wait(1):
            redraw(f"{doing}: {time.monotonic() - began:.0f} s")

    (ticker := threading.Thread(target=tick, daemon=True)).start()
    try:
        yield
    finally:
        over.set()
        ticker.join()
        redraw("")
