"""Turns states into numbers, and those into the features that a value is fitted on."""

import pickle
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..values import fields, is_number, plain
from .model import State

_MOST_COLUMNS = 200
_HINGES = 192


class Columns:
    """A column for each number in the sample of states, and for each value that a text field took."""

    def __init__(self, sample: Sequence[State]) -> None:
        try:
            self._is_flat = bool(np.isfinite(_flat(sample)).all())
        except (TypeError, ValueError):
            self._is_flat = False
        self._names = list(dict.fromkeys(name for state in sample for name in _named(state)))[:_MOST_COLUMNS]
        self._width = _flat(sample).shape[1] if self._is_flat else 0

    def of(self, states: Sequence[State]) -> Any:
        if self._is_flat:
            try:
                return _flat(states).reshape(len(states), self._width)
            except (TypeError, ValueError):  # a list that had one length in the sample has changed it
                rows = [[*_named(state).values()][1:] + [0] * self._width for state in states]
                return np.array([row[: self._width] for row in rows], dtype=float)
        named = map(_named, states)
        return np.array([[row.get(name, 0) for name in self._names] for row in named], dtype=float)


class Features:
    """A constant, the columns, and random hinges. A hinge bends along one column, a sum, or any direction."""

    def __init__(self, points: Any) -> None:
        chooser, width = np.random.default_rng(0), points.shape[1]
        self._centre, spread = points.mean(axis=0), points.std(axis=0)
        # Beyond what was seen, a hinge would go on rising, and value iteration would chase it.
        self._low, self._high = points.min(axis=0) - spread / 2, points.max(axis=0) + spread / 2
        spread = np.where(spread > 0, spread, np.inf)
        directions = chooser.normal(size=(_HINGES, width)) / spread
        for number, direction in enumerate(directions):
            kept = chooser.permutation(width)[: 1 if number % 3 == 0 else chooser.integers(2, width + 2)]
            if number % 3 == 1:  # amounts in one unit often matter by their total
                direction[:] = np.isfinite(spread)
            direction[~np.isin(np.arange(width), kept)] = 0
        along = (points - self._centre) @ directions.T
        scale = np.where(along.std(axis=0) > 0, along.std(axis=0), np.inf)
        bends = along[chooser.integers(len(points), size=_HINGES), np.arange(_HINGES)] / scale
        self._weights = np.hstack([np.zeros((width, 1)), np.diag(1 / spread), directions.T / scale])
        self._offsets = np.concatenate([[1], np.zeros(width), -bends])
        self._floors = np.concatenate([np.full(1 + width, -np.inf), np.zeros(_HINGES)])

    def of(self, points: Any) -> Any:
        features = (np.clip(points, self._low, self._high) - self._centre) @ self._weights
        features += self._offsets
        return np.maximum(features, self._floors, out=features)


def _flat(states: Sequence[State]) -> Any:
    values = [pickle.loads(state) for state in states]
    rows = [list(value.values()) for value in values] if isinstance(values[0], dict) else values
    return np.array(rows, dtype=float).reshape(len(rows), -1)


def _named(state: State) -> dict[str, float]:
    leaves = list(fields(plain(pickle.loads(state))))
    columns = ((name, leaf) if is_number(leaf) else (f"{name}={leaf}", 1) for name, leaf in leaves)
    return {"length": len(leaves), **dict(columns)}
