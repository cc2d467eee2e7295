"""Runs one function on many items, in this process or in a pool of them."""

import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import get_context
from typing import Any, TypeVar

from worldgen.errors import LimitError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_WAITING_PER_WORKER = 4

_task: Callable[[Any], Any]  # in a worker; sent once, so that it can keep what it loads


def run_batch(task: Callable[[_Item], _Result], items: Iterable[_Item], workers: int) -> Iterator[_Result]:
    """The results in the items' order, each as soon as it is ready. `task` must be picklable."""
    if workers == 1:
        yield from map(task, items)
        return
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker, (task,))
    waiting: deque[Future[_Result]] = deque()
    try:
        for item in items:
            waiting.append(pool.submit(_work, item))
            if len(waiting) > _WAITING_PER_WORKER * workers:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except BrokenProcessPool:
        raise LimitError("a worker process died, perhaps for lack of memory") from None
    finally:
        for process in pool._processes.values():  # Python 3.14 names this terminate_workers()
            process.terminate()
        pool.shutdown(cancel_futures=True)


def _start_worker(task: Callable[[Any], Any]) -> None:
    global _task
    _task = task
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle, once


def _work(item: Any) -> Any:
    return _task(item)
