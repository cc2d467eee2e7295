"""Picks a backend that works. None of them runs code without isolation."""

import logging
from typing import Literal, TypeAlias

from worldgen_sandbox.bubblewrap import Bubblewrap
from worldgen_sandbox.model import Backend, Limits, Unavailable
from worldgen_sandbox.sandbox import Sandbox

BackendName: TypeAlias = Literal["auto", "docker", "local"]

_BACKENDS = ("docker", "local")
_DEFAULT_LIMITS = Limits()
_logger = logging.getLogger(__name__)


def open_sandbox(backend: BackendName = "auto", limits: Limits = _DEFAULT_LIMITS) -> Sandbox:
    """Starts a sandbox, or raises Unavailable. `auto` tries Docker, then the local backend."""
    if backend != "auto" and backend not in _BACKENDS:
        raise Unavailable(f"there is no sandbox named {backend!r}; choose auto, docker or local")
    reasons = []
    for name in _BACKENDS if backend == "auto" else [backend]:
        try:
            return Sandbox(_start(name), limits)
        except Unavailable as error:
            _logger.debug("no %s sandbox: %s", name, error)
            reasons.append(f"  {name}: {error}")
    raise Unavailable("\n".join(["generated code runs only in a sandbox, and none could start.", *reasons]))


def _start(name: str) -> Backend:
    if name == "local":
        return Bubblewrap()
    from worldgen_sandbox.containers import Docker  # slow to load, and most commands need no sandbox

    return Docker()
