"""Gymnasium's spaces as plain data, so that they can cross the sandbox's wall."""

from typing import Any

import numpy as np
from gymnasium import spaces

from . import InterfaceError
from .values import native, plain


def describe_space(space: spaces.Space[Any]) -> list[Any]:
    match space:
        case spaces.Discrete():
            return ["Discrete", int(space.n), int(space.start)]
        case spaces.Box():
            return ["Box", plain(space.low), plain(space.high), str(space.dtype)]
        case spaces.MultiDiscrete():
            return ["MultiDiscrete", plain(space.nvec), plain(space.start)]
        case spaces.MultiBinary():
            return ["MultiBinary", plain(space.n)]
        case spaces.Tuple():
            return ["Tuple", [describe_space(part) for part in space.spaces]]
        case spaces.Dict():
            return ["Dict", {key: describe_space(part) for key, part in space.spaces.items()}]
    raise InterfaceError(f"use Discrete, Box, MultiDiscrete, MultiBinary, Tuple or Dict, and not {space}")


def build_space(description: Any) -> spaces.Space[Any]:
    match description:
        case ["Discrete", count, start]:
            return spaces.Discrete(count, start=start)
        case ["Box", low, high, dtype]:
            return spaces.Box(np.array(low, dtype), np.array(high, dtype), dtype=np.dtype(dtype).type)
        case ["MultiDiscrete", counts, starts]:
            return spaces.MultiDiscrete(counts, start=starts)
        case ["MultiBinary", shape]:
            return spaces.MultiBinary(shape)
        case ["Tuple", parts]:
            return spaces.Tuple([build_space(part) for part in parts])
        case ["Dict", dict(parts)]:
            return spaces.Dict({key: build_space(part) for key, part in parts.items()})
    raise ValueError("this describes no space")


def element(space: spaces.Space[Any], value: Any) -> Any:
    """Plain data in the types that Gymnasium gives to the space's members."""
    if isinstance(space, spaces.Tuple):
        return tuple(element(part, item) for part, item in zip(space.spaces, value, strict=True))
    if isinstance(space, spaces.Dict):
        return {key: element(space[key], item) for key, item in value.items()}
    return native(value, 0) if isinstance(space, spaces.Discrete) else np.array(value, dtype=space.dtype)


def holds(space: spaces.Space[Any], value: Any) -> bool:
    try:
        return space.contains(element(space, value))
    except (TypeError, ValueError, KeyError, AttributeError, OverflowError):
        return False
