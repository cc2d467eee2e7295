"""Limits on one call of the planner, and the messages for when they run out."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from worldgen_ext.budget import Budget, OutOfMemory, OutOfTime, OutOfWork
from worldgen_planner.arithmetic import LARGEST
from worldgen_planner.diagnostics import LimitExceeded
from worldgen_planner.tuples import unpacks_first

_MAX_MEGABYTES = 8000  # the kernels index their arrays with 32-bit integers
ENDLESS = 2**63 - 1


@unpacks_first(3)
class Limits(NamedTuple):
    seconds: float | None = None  # of wall-clock time
    megabytes: int = 4000  # for the kernels' arrays
    ground_size: int = 5_000_000  # ground actions, atoms, or cases of one quantifier
    work: int | None = None  # array cells visited; unlike seconds, it gives the same answer on a busy machine


DEFAULT_LIMITS = Limits()


@contextmanager
def within(limits: Limits) -> Iterator[Budget]:
    megabytes = min(limits.megabytes, _MAX_MEGABYTES)
    seconds = math.inf if limits.seconds is None else limits.seconds
    work = ENDLESS if limits.work is None else min(limits.work, ENDLESS)
    try:
        yield Budget(seconds, megabytes << 20, work)
    except OutOfTime:
        raise LimitExceeded(f"no answer within the time limit of {limits.seconds:g} s", "time") from None
    except OutOfWork:
        raise LimitExceeded(f"no answer within the limit of {work:,} units of work", "work") from None
    except OutOfMemory:
        raise LimitExceeded(f"no answer within the memory limit of {megabytes} MB", "memory") from None
    except MemoryError:
        raise LimitExceeded("the machine ran out of memory", "memory") from None


def overflow() -> LimitExceeded:
    """A step that overflows cannot be taken, so a search that has met one proves nothing."""
    return LimitExceeded(f"no answer, because a number overflows the limit of {LARGEST:,}")
