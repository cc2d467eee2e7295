"""Stops a call of the simulator that never returns, from inside, so that the search can say where it was."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

_TICKS = 5  # of a second. A process that waits for the CPU gets no more ticks than turns.


class Hang(BaseException):
    """Not an Exception, which the simulator might catch."""


@contextmanager
def watchdog() -> Iterator[None]:
    watched, ticks = None, 0

    def look(_: int, frame: FrameType | None) -> None:
        nonlocal watched, ticks
        call = None  # the outermost frame of the simulator
        while frame:
            call = frame if frame.f_globals.get("__name__") == "simulator" else call
            frame = frame.f_back
        watched, ticks = call, ticks + 1 if call and call is watched else 0
        if call and ticks >= _TICKS:
            raise Hang(f"{call.f_code.co_name} was still running after {_TICKS} s")

    signal.signal(signal.SIGALRM, look)
    signal.setitimer(signal.ITIMER_REAL, 1, 1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
