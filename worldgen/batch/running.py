"""Hands items to a pool and results to their keeper, in order, whatever becomes of a worker."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from worldgen.batch.pools import Pool
from worldgen.errors import WorldgenError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_RESULTS_AHEAD = 4  # times the pool's capacity: how many results may wait behind a slow item
_LONE_TRIES = 2


class Failed(NamedTuple):
    """Stands for the result of an item that could not be done."""

    reason: str


@dataclass
class _Job:
    name: str
    item: object
    future: Future[Any]  # of a result, a Failed, or an error that stops the batch


def run_batch(
    pool: Pool,
    task: Callable[[_Item], _Result],
    items: Iterable[tuple[str, _Item]],
    keep: Callable[[str, _Result | Failed], None],
) -> None:
    """Calls `keep` once for each named item. `task` must be picklable; each worker has one copy of it.

    An OSError, or an error that `stops_batch`, is raised, after all that is finished has been kept.
    """
    pool.start(partial(_attempt, task))
    waiting = iter(items)
    jobs: deque[_Job] = deque()
    try:
        while True:
            running = [job.future for job in jobs if not job.future.done()]
            room = min(pool.capacity - len(running), _RESULTS_AHEAD * pool.capacity - len(jobs))
            if not any(_is_lost(job) or _is_stop(job) for job in jobs):
                for name, item in islice(waiting, room):
                    jobs.append(_Job(name, item, pool.submit(item)))
                    running.append(jobs[-1].future)
            if not jobs:
                return
            if not jobs[0].future.done():
                wait(running, return_when=FIRST_COMPLETED)
            elif _is_lost(jobs[0]):
                _redo_lost(pool, jobs)
            elif _is_stop(jobs[0]):
                wait(running)  # their model calls are paid for
                raise jobs[0].future.result()
            else:
                job = jobs.popleft()
                keep(job.name, job.future.result())
    except (KeyboardInterrupt, WorldgenError):
        for job in jobs:
            if job.future.done() and not _is_lost(job) and not _is_stop(job):
                keep(job.name, job.future.result())
        raise


def _attempt(task: Callable[[_Item], _Result], item: _Item) -> _Result | Failed | Exception:
    try:
        return task(item)
    except OSError as error:  # such as a full disk
        return error
    except WorldgenError as error:
        return error if error.stops_batch else Failed(str(error))
    except Exception as error:
        return Failed(f"worldgen failed on it with {type(error).__name__}: {error}")


def _is_lost(job: _Job) -> bool:
    """`_attempt` raises nothing, so an exception is the pool's word that a worker died."""
    return job.future.done() and job.future.exception() is not None


def _is_stop(job: _Job) -> bool:
    return job.future.done() and not _is_lost(job) and isinstance(job.future.result(), Exception)


def _redo_lost(pool: Pool, jobs: Iterable[_Job]) -> None:
    """One at a time, so that an item that kills its worker takes no other with it."""
    wait([job.future for job in jobs])
    for job in filter(_is_lost, jobs):
        for _ in range(_LONE_TRIES):
            pool.recover()
            job.future = pool.submit(job.item)
            if not job.future.exception():
                break
        else:
            pool.recover()
            job.future = Future()
            job.future.set_result(Failed("its worker died each time, perhaps for lack of memory"))
