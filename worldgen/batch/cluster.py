"""The workers of a Ray cluster. Its nodes need worldgen, and the same files at the same paths."""

import logging
import os
import pickle
import socket
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, TypeVar, cast

from worldgen.errors import InputError, how_to_install

try:
    import ray
except ImportError:
    raise InputError(f"--ray needs Ray: {how_to_install('ray')}") from None

_Shared = TypeVar("_Shared")
_CONNECT_SECONDS = 5
_logger = logging.getLogger(__name__)


class _Cluster:
    def __init__(self, workers: int | None) -> None:
        self.capacity = workers or int(ray.cluster_resources().get("CPU", 0))
        if not self.capacity:
            raise InputError("the Ray cluster has no CPUs now; if it scales up, ask for some with --workers")
        if self.capacity > (present := ray.cluster_resources().get("CPU", 0)):
            # The autoscaler adds nodes for queued work, and a batch queues as much as its capacity.
            _logger.warning("the Ray cluster has %g CPUs, and is asked for %d", present, self.capacity)
        self._work = ray.remote(max_retries=0, scheduling_strategy="SPREAD")(_work)  # we do the retrying

    def share(self, kind: Callable[..., _Shared], *arguments: object) -> _Shared:
        # Beside this process, so that losing another node does not lose it.
        here = ray.util.scheduling_strategies.NodeAffinitySchedulingStrategy(
            ray.get_runtime_context().get_node_id(), soft=True
        )
        actor = ray.remote(num_cpus=0, scheduling_strategy=here)(kind).remote(*arguments)
        return cast(_Shared, _Proxy(actor))

    def start(self, task: Callable[[Any], Any]) -> None:
        self._task = ray.put(ray.cloudpickle.dumps(task))
        self.recover()

    def submit(self, item: object) -> Future[Any]:
        return cast(Future[Any], self._work.remote(os.getcwd(), self._task, item).future())

    def recover(self) -> None:
        """Ray replaces a worker by itself. This tells that from a cluster that can do no work at all."""
        try:
            ray.get(ray.remote(_enter).remote(os.getcwd()))
        except ray.exceptions.RayError as error:
            cause = str(error).strip().rpartition("\n")[2]
            raise InputError(f"a Ray node needs worldgen, and the folder {os.getcwd()}: {cause}") from None


class _Proxy:
    """Calls an actor's methods as if they were its own."""

    def __init__(self, actor: Any) -> None:
        self._actor = actor

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):  # pickle looks for its hooks before there is an actor
            raise AttributeError(name)
        return lambda *arguments: ray.get(getattr(self._actor, name).remote(*arguments))


@contextmanager
def join_cluster(address: str, workers: int | None) -> Iterator[_Cluster]:
    if ray.is_initialized():  # the caller's own connection
        yield _Cluster(workers)
        return
    try:
        if address != "auto":
            _knock(address)
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, RuntimeError) as error:
        raise InputError(f"cannot join a Ray cluster at {address}: {error}") from None
    try:
        yield _Cluster(workers)
    finally:
        ray.shutdown()


def _knock(address: str) -> None:
    """Ray itself keeps trying a dead address for minutes."""
    host, _, port = address.rpartition(":")
    if not (host and port.isdecimal() and int(port) < 2**16) or "/" in host:
        raise InputError(f"{address!r} is not a Ray address; give the head node's HOST:PORT, or auto")
    socket.create_connection((host.strip("[]"), int(port)), _CONNECT_SECONDS).close()


def _enter(folder: str) -> None:
    os.chdir(folder)


def _work(folder: str, task: bytes, item: object) -> Any:
    _enter(folder)
    return _unpickled(task)(item)


@lru_cache(maxsize=1)
def _unpickled(task: bytes) -> Any:
    """Once for each worker, so that the task can keep what it loads."""
    return pickle.loads(task)
