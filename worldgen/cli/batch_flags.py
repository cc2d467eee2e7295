"""The flags and the progress line of every command that runs a batch."""

import argparse
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from worldgen.cli.model_flags import positive
from worldgen.findings import printable

if TYPE_CHECKING:
    from worldgen.batch import Progress

_SECONDS_BETWEEN_LINES = 15  # when they go into a file or a pipe
_CLEAR_LINE = "\r\x1b[K"


def add_batch_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("workers").add_argument
    add("--workers", type=positive, metavar="N", help="default: 1, or with --ray the cluster's CPUs")
    add("--ray", metavar="ADDRESS", help="work on the Ray cluster at HOST:PORT, or auto")


@contextmanager
def progress_line() -> Iterator[Callable[["Progress"], None]]:
    """A terminal gets one line that keeps changing. An item that fails always gets a line of its own."""
    clear = _CLEAR_LINE if sys.stderr.isatty() else ""
    shown = time.monotonic()

    def show(progress: "Progress") -> None:
        nonlocal shown
        line = " ".join(printable(f"[{progress}] {progress.news}").split())
        if progress.failed or (not clear and time.monotonic() - shown > _SECONDS_BETWEEN_LINES):
            print(clear + line, file=sys.stderr)
            shown = time.monotonic()
        elif clear:
            print(clear + line[: shutil.get_terminal_size().columns - 1], end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        print(clear, end="", file=sys.stderr, flush=True)
