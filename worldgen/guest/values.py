"""Converts states and actions between a simulator's own types and plain JSON data."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from . import InterfaceError

TOLERANCE = 1e-5  # absolute plus relative: observations are often rounded to float32


def plain(value: Any) -> Any:
    """A copy made of numbers, strings, lists and dicts."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if value is None or isinstance(value, int | float | str):
        return value
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        return {key: plain(item) for key, item in value.items()}
    raise InterfaceError(
        f"a state is made of numbers, strings, lists, tuples, arrays and dicts with string keys, "
        f"but this one holds {value!r:.80}"
    )


def native(value: Any, like: Any = None) -> Any:
    """A copy in the types of the example. Without one, a list of floats becomes an array."""
    if isinstance(value, dict):
        examples = like if isinstance(like, dict) else {}
        return {key: native(item, examples.get(key)) for key, item in value.items()}
    if isinstance(value, float) and isinstance(like, int | np.integer) and value.is_integer():
        return int(value)  # some tools write every number with a point
    if not isinstance(value, list):
        return value
    if isinstance(like, np.ndarray):
        return np.array(value, dtype=float if like.dtype.kind == "f" else None)
    if isinstance(like, list | tuple):
        likes = like if len(like) == len(value) else [like[0] if like else like] * len(value)
        items = [native(item, example) for item, example in zip(value, likes, strict=True)]
        if hasattr(like, "_fields"):
            return type(like)(*items)
        return tuple(items) if isinstance(like, tuple) else items
    kinds = {type(item) for item in value}
    return np.array(value) if float in kinds and kinds <= {int, float} else [native(item) for item in value]


def fields(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """The leaves of plain data, with names such as `state[2]` and `state.fuel`."""
    if isinstance(value, list) and value:
        for index, item in enumerate(value):
            yield from fields(item, f"{name}[{index}]")
    elif isinstance(value, dict) and value:
        for key in sorted(value):
            yield from fields(value[key], f"{name}.{key}")
    else:
        yield name, value


def replaced(value: Any, leaves: Mapping[str, Any], name: str = "") -> Any:
    """A copy of plain data, with some leaves changed. They are named as by `fields`."""
    if isinstance(value, list):
        return [replaced(item, leaves, f"{name}[{index}]") for index, item in enumerate(value)]
    if isinstance(value, dict):
        return {key: replaced(item, leaves, f"{name}.{key}") for key, item in value.items()}
    return leaves.get(name, value)


def named(outcome: Sequence[Any]) -> dict[str, Any]:
    state, reward, done = outcome
    return {**dict(fields(state, "state")), "reward": reward, "done": done}


def close(expected: Any, got: Any, tolerance: float = TOLERANCE) -> bool:
    if is_number(expected) and is_number(got) and float in (type(expected), type(got)):
        return bool(abs(expected - got) <= slack(expected, tolerance))
    return bool(expected == got)


def slack(value: float, tolerance: float) -> float:
    """How far from a recorded value the true one may be."""
    return tolerance * (1 + abs(value))


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and abs(value) < 1e300
