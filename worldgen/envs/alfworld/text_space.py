"""A Gymnasium space of text that comes through `AsyncVectorEnv`.

That class reads its shared memory once, before any observation is written, and deep-copies what it read
after each step. This works for an array, which is a view, but `Text` gives strings, which never change.
"""

import ctypes
import multiprocessing
from collections.abc import Sequence
from typing import Any

from gymnasium.spaces import Text
from gymnasium.vector.utils import create_shared_memory, read_from_shared_memory, write_to_shared_memory

from worldgen.errors import LimitError

_MOST_BYTES = 4  # of a character, in UTF-8


class SharedText(Text):
    pass


class _TextView(Sequence[str]):
    def __init__(self, buffers: list[Any]) -> None:
        self._buffers = buffers

    def __len__(self) -> int:
        return len(self._buffers)

    def __getitem__(self, index: Any) -> Any:
        return self._texts()[index]

    def __deepcopy__(self, _: object) -> tuple[str, ...]:
        return self._texts()

    def _texts(self) -> tuple[str, ...]:
        return tuple(buffer.value.decode() for buffer in self._buffers)


@create_shared_memory.register(SharedText)
def _create(space: SharedText, n: int = 1, ctx: Any = multiprocessing) -> list[Any]:
    return [ctx.RawArray(ctypes.c_char, _MOST_BYTES * space.max_length + 1) for _ in range(n)]


@read_from_shared_memory.register(SharedText)
def _read(space: SharedText, shared_memory: list[Any], n: int = 1) -> _TextView:
    return _TextView(shared_memory)


@write_to_shared_memory.register(SharedText)
def _write(space: SharedText, index: int, value: str, shared_memory: list[Any]) -> None:
    if len(value) > space.max_length:
        raise LimitError(
            f"an observation has {len(value):,} characters, and the limit is {space.max_length:,}"
        )
    shared_memory[index].value = value.encode()
