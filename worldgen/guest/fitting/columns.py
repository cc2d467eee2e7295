"""Lays outcomes out as rows of numbers, so that they can be subtracted."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from ..values import fields, is_number, named

Array: TypeAlias = Any  # numpy's

_MOST_LEVELS = 20  # of a field that is not a number
_TURNS = (math.tau, 360.0)


class Columns:
    """A field that is a number has one column. Any other has a column of 0 or 1 for each common value."""

    def __init__(self, states: Sequence[Any], outcomes: Sequence[Sequence[Any]]) -> None:
        """Takes the recorded outcomes, and the states that they came from."""
        seen = defaultdict(list)
        for outcome in outcomes:
            for name, value in named(outcome).items():
                seen[name].append(value)
        self._keys: list[tuple[str, str | None]] = []
        for name, values in seen.items():
            if any(map(is_number, values)):
                self._keys.append((name, None))
            else:
                self._keys += [
                    (name, text) for text, _ in Counter(map(repr, values)).most_common(_MOST_LEVELS)
                ]
        self.names = [name for name, _ in self._keys]
        self.recorded = np.array([self.row(named(outcome)) for outcome in outcomes])
        self.before = np.array([self.row(dict(fields(state, "state"))) for state in states])
        self._periods = np.array([*map(_period, self.before.T, self.recorded.T)])
        self._middles = (np.fmin.reduce(self.recorded) + np.fmax.reduce(self.recorded)) / 2

    def row(self, leaves: Mapping[str, Any]) -> list[float]:
        """NaN stands for a number that is missing or not finite."""
        return [
            float(repr(leaves.get(name)) == text)
            if text is not None
            else (float(leaves[name]) if is_number(leaves.get(name)) else math.nan)
            for name, text in self._keys
        ]

    def difference(self, first: Array, second: Array) -> Array:
        """For an angle, it is taken the short way round. A value outside the recorded turn is no angle."""
        gap, is_angle = first - second, np.abs(first - self._middles) < 0.65 * self._periods
        return gap - is_angle * self._periods * np.round(gap / np.where(self._periods, self._periods, 1))

    def errors(self, predicted: Array, rows: Array) -> Array:
        """NaN where the prediction failed, and 0 where the record has no such number."""
        recorded = self.recorded[rows]
        return np.where(np.isnan(recorded), 0.0, self.difference(predicted, recorded))


def _period(before: Array, after: Array) -> float:
    """A turn, if the values span about one and some step jumps from one end to the other. Else 0."""
    known = np.isfinite(before + after)
    if not known.any() or not (after[known] % 1).any():
        return 0.0
    span, jump = np.ptp(after[known]), np.abs(after - before)[known].max()
    return next((turn for turn in _TURNS if jump > 0.8 * turn and span < 1.1 * turn), 0.0)
