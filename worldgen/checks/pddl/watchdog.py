"""Stops Z3 where it works without counting, as in some nonlinear arithmetic.

Z3's own timeout goes by the wall clock, so on a busy machine it also stops questions that have an answer.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

MAX_CPU_SECONDS = 10.0
_SECONDS_BETWEEN_LOOKS = 0.2


@contextmanager
def watched(solver: Any) -> Iterator[None]:
    """Interrupts the solver once the process has spent MAX_CPU_SECONDS in the block."""
    over, deadline = threading.Event(), time.process_time() + MAX_CPU_SECONDS

    def watch() -> None:
        while not over.wait(_SECONDS_BETWEEN_LOOKS):
            if time.process_time() > deadline:
                solver.interrupt()

    (watcher := threading.Thread(target=watch, daemon=True)).start()
    try:
        yield
    finally:
        over.set()
        watcher.join()
