"""Any action space as a box of coordinates, some of them whole numbers, so that one search serves all."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from .. import InterfaceError

_MOST_LISTED = 128
_LEVELS = 7  # that one sweep tries of one coordinate
_SWEEPS = 2


class ActionSpace:
    """`description` is as `describe_space` writes it. Actions are plain data."""

    def __init__(self, description: list[Any]) -> None:
        self.description = description
        self.low, self.high, whole = np.array(list(_coordinates(description)), dtype=float).T
        self.is_whole = whole > 0
        if not np.isfinite(self.high - self.low).all():
            raise InterfaceError(
                "to plan, every action needs bounds; give the action_space's Box finite ones"
            )

    @cached_property
    def listed(self) -> list[Any] | None:
        """Every action, if they are few."""
        if not self.is_whole.all() or math.prod((self.high - self.low + 1).tolist()) > _MOST_LISTED:
            return None
        ranges = [range(int(low), int(high) + 1) for low, high in zip(self.low, self.high, strict=True)]
        return [self.action(point) for point in product(*ranges)]

    @property
    def most_tried(self) -> int:
        """How many actions `climb` may try."""
        levels = np.where(self.is_whole, np.minimum(self.high - self.low + 1, _LEVELS), _LEVELS)
        return _SWEEPS * int(levels.sum())

    def action(self, point: Any) -> Any:
        return _built(self.description, iter(point))

    def sample(self, chooser: np.random.Generator) -> Any:
        point = chooser.uniform(self.low, self.high + self.is_whole)
        return self.action(np.where(self.is_whole, np.floor(point), point).tolist())

    def climb(self, worth: Callable[[list[Any]], Any]) -> None:
        """Coordinate ascent on `worth`, which values a list of actions. The second sweep is a finer one."""
        best = np.clip(0.0, self.low, self.high)
        known: dict[tuple[float, ...], float] = {}
        for sweep in range(_SWEEPS):
            for axis in range(len(best)):
                points = np.tile(best, (len(levels := self._levels(axis, best[axis], sweep)), 1))
                points[:, axis] = levels
                if new := [point for point in map(tuple, points.tolist()) if point not in known]:
                    known.update(zip(new, worth([*map(self.action, new)]), strict=True))
                best = np.array(max(known, key=known.__getitem__))

    def _levels(self, axis: int, centre: float, sweep: int) -> Any:
        low, high = self.low[axis], self.high[axis]
        if sweep and not (self.is_whole[axis] and high - low < _LEVELS):
            reach = (high - low) / _LEVELS
            low, high = max(low, centre - reach), min(high, centre + reach)
        levels = np.linspace(low, high, _LEVELS)
        return np.unique(levels.round() if self.is_whole[axis] else levels)


def _coordinates(description: list[Any]) -> Iterator[tuple[float, float, bool]]:
    """Yields the least and the greatest value of each, and whether it is a whole number."""
    match description:
        case ["Discrete", count, start]:
            yield start, start + count - 1, True
        case ["Box", lows, highs, dtype]:
            for low, high in zip(np.ravel(lows), np.ravel(highs), strict=True):
                yield low, high, np.dtype(dtype).kind != "f"
        case ["MultiDiscrete", counts, starts]:
            for count, start in zip(np.ravel(counts), np.ravel(starts), strict=True):
                yield start, start + count - 1, True
        case ["MultiBinary", shape]:
            yield from [(0, 1, True)] * int(np.prod(shape))
        case ["Tuple" | "Dict", parts]:
            for part in parts.values() if isinstance(parts, dict) else parts:
                yield from _coordinates(part)


def _built(description: list[Any], numbers: Iterator[float]) -> Any:
    match description:
        case ["Tuple", parts]:
            return [_built(part, numbers) for part in parts]
        case ["Dict", parts]:
            return {name: _built(part, numbers) for name, part in parts.items()}
        case ["Box", low, _, dtype]:
            return _filled(low, numbers, float if np.dtype(dtype).kind == "f" else round)
        case ["MultiBinary", shape]:
            return _filled(np.zeros(shape).tolist(), numbers, round)
    return _filled(description[1], numbers, round)


def _filled(like: Any, numbers: Iterator[float], convert: Callable[[float], float]) -> Any:
    if isinstance(like, list):
        return [_filled(item, numbers, convert) for item in like]
    return convert(next(numbers))
