"""Lets a public named tuple gain fields, without breaking the programs that unpack it."""

from collections.abc import Callable
from typing import Any, TypeVar

Class = TypeVar("Class", bound=type)


def unpacks_first(count: int) -> Callable[[Class], Class]:
    """Unpacking gives only the first `count` fields. The others are read by name, as in `os.stat_result`."""

    def decorate(named_tuple: Any) -> Any:
        named_tuple.__iter__ = lambda self: iter(self[:count])
        # These three would iterate, and so lose the later fields.
        named_tuple.__getnewargs__ = lambda self: self[:]
        named_tuple._asdict = lambda self: dict(zip(self._fields, self[:], strict=True))
        named_tuple._replace = lambda self, **changes: named_tuple(**self._asdict() | changes)
        return named_tuple

    return decorate
