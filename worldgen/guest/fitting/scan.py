"""Searches along one parameter, for those that act in jumps and so have no slope to follow."""

from collections.abc import Callable

import numpy as np

from .columns import Array

_GRID, _ZOOMS, _BISECTIONS = 17, 5, 12
_ROUND_OFF = 1e-3  # a gain in cost that is far too small to be evidence


def scan(cost: Callable[[Array], float], point: Array, index: int) -> Array:
    """Tries ever finer grids. The parameter stays where it is unless another value is better."""

    def cost_at(position: float) -> float:
        return cost(moved(point, index, position))

    tried, width = {point[index], *np.linspace(0, 1, _GRID)}, 1 / (_GRID - 1)
    for _ in range(_ZOOMS):
        least = min(map(cost_at, tried))
        best = [position for position in tried if cost_at(position) == least]
        if len(best) == len(tried):
            break
        for centre in (min(best), max(best)):  # a narrow dip can lie at either end of a plateau
            tried.update((centre + np.linspace(-width, width, 9)).clip(0, 1))
        width /= 4
    return moved(point, index, min([point[index], *sorted(tried)], key=cost_at))


def with_first_guesses(cost: Callable[[Array], float], point: Array, guesses: Array) -> Array:
    """Puts back each first guess that fits as well. It may be right where these transitions are silent."""
    most = cost(point) + _ROUND_OFF
    for index in np.flatnonzero(point != guesses).tolist():
        if cost(restored := moved(point, index, guesses[index])) <= most:
            point = restored
    return point


def plateau(is_as_good: Callable[[Array], bool], point: Array, index: int) -> list[float]:
    """The lowest and the highest position that are as good as the point's own."""
    ends = []
    for outside in (0.0, 1.0):
        inside, trial = point[index], outside
        for _ in range(_BISECTIONS):
            if is_as_good(moved(point, index, trial)):
                inside = trial
            else:
                outside = trial
            trial = (inside + outside) / 2
        ends.append(inside)
    return ends


def moved(point: Array, which: Array, positions: Array) -> Array:
    point = point.copy()
    point[which] = positions
    return point
