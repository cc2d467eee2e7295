"""The workers of one machine."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, closing, contextmanager
from multiprocessing import get_context, parent_process
from multiprocessing.managers import BaseManager
from typing import Any, Protocol, TypeVar

from worldgen.errors import InputError

MAX_WORKERS = 1024

_Shared = TypeVar("_Shared")
_SPAWN = get_context("spawn")  # a fork would copy our threads' locks, and the lock on the run

_task: Callable[[Any], Any]  # in a worker; sent once, so that it can keep what it loads


class Pool(Protocol):
    capacity: int  # how many items to have under way

    def share(self, kind: Callable[..., _Shared], *arguments: object) -> _Shared:
        """Makes one object whose methods all workers can call."""

    def start(self, task: Callable[[Any], Any]) -> None: ...

    def submit(self, item: object) -> Future[Any]:
        """The future fails if the worker dies."""

    def recover(self) -> None:
        """Makes the pool usable again if a worker has died. Raises if it cannot be."""


@contextmanager
def open_pool(workers: int | None = None, ray: str | None = None) -> Iterator[Pool]:
    """`workers` defaults to one, or to the CPUs of the Ray cluster at the address `ray`."""
    if workers is not None and not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"the number of workers must be from 1 to {MAX_WORKERS}, not {workers}")
    if ray is not None:
        from worldgen.batch.cluster import join_cluster

        with join_cluster(ray, workers) as cluster:
            yield cluster
    elif workers is None or workers == 1:
        yield _ThisProcess()
    else:
        with closing(_Processes(workers)) as processes:
            yield processes


class _ThisProcess:
    capacity = 1

    def share(self, kind: Callable[..., _Shared], *arguments: object) -> _Shared:
        return kind(*arguments)

    def start(self, task: Callable[[Any], Any]) -> None:
        self._task = task

    def submit(self, item: object) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(self._task(item))
        return future

    def recover(self) -> None:
        """There is no worker to lose."""


class _Processes:
    def __init__(self, workers: int) -> None:
        self.capacity = 2 * workers  # a worker finds its next item waiting
        self._workers = workers
        self._executor: ProcessPoolExecutor | None = None
        self._managers = ExitStack()

    def share(self, kind: Callable[..., _Shared], *arguments: object) -> _Shared:
        _Manager.register("make", kind)
        manager = _Manager(ctx=_SPAWN)
        manager.start(_follow_parent)
        shared: _Shared = self._managers.enter_context(manager).make(*arguments)  # type: ignore[attr-defined]
        return shared

    def start(self, task: Callable[[Any], Any]) -> None:
        self._task = task

    def submit(self, item: object) -> Future[Any]:
        if self._executor is None:
            self._executor = ProcessPoolExecutor(self._workers, _SPAWN, _start_worker, (self._task,))
        return _submit(self._executor, _work, item)

    def recover(self) -> None:
        self._end_workers()
        self._executor = ProcessPoolExecutor(self._workers, _SPAWN, _start_worker, (self._task,))
        if _submit(self._executor, os.getpid).exception():  # then no item is to blame
            raise InputError(
                "the workers cannot start; a script must use them under `if __name__ == '__main__'`"
            )

    def close(self) -> None:
        self._end_workers()
        self._managers.close()

    def _end_workers(self) -> None:
        if self._executor:
            for process in list(self._executor._processes.values()):  # Python 3.14: terminate_workers()
                process.terminate()
            self._executor.shutdown()


class _Manager(BaseManager):
    """Keeps a shared object in a process of its own."""


def _submit(executor: ProcessPoolExecutor, function: Callable[..., Any], *arguments: object) -> Future[Any]:
    try:
        return executor.submit(function, *arguments)
    except BrokenProcessPool as error:
        future: Future[Any] = Future()
        future.set_exception(error)
        return future


def _follow_parent() -> None:
    """Leaves Ctrl-C to the parent, and ends with it even if it is killed."""

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


def _start_worker(task: Callable[[Any], Any]) -> None:
    global _task
    _task = task
    _follow_parent()


def _work(item: Any) -> Any:
    return _task(item)
