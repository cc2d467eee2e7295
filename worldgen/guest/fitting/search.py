"""Looks over the whole of the ranges for the basin of the best fit."""

from collections.abc import Iterator

import numpy as np
from scipy.stats import qmc

from .columns import Array
from .model import Model
from .objective import Objective
from .scan import moved, scan

_ROWS = 100
_CANDIDATES, _MOST_STARTS = 64, 8
_AGREEING = 3  # starts that end at the best cost, after which no more are tried
_EXACT = 1e-8  # a cost below this leaves nothing to find
_SWEEPS, _INTEGER_STEPS = 3, 12


def search(model: Model) -> Array:
    """Descends from the declared values, and then from the most promising of many others."""
    rows, columns = model.rows[:_ROWS], model.columns
    scale = 0.1 * typical_changes(model)
    objective = Objective(model, lambda point: columns.errors(model.predict(point, rows), rows) / scale)
    ends: list[Array] = []
    for start in _starts(objective):
        ends.append(local_minimum(objective, start))
        least = min(map(objective.cost, ends))
        best = [end for end in ends if objective.cost(end) <= 1.01 * least + _EXACT]
        if least < _EXACT:
            return best[0]
        if len(best) == _AGREEING or model.is_spent():
            break
    scanned = best[0]
    for index in range(len(scanned)):  # the starts may all have missed a narrow basin, as of a frequency
        if model.is_spent():
            return scanned
        scanned = scan(objective.cost, scanned, index)
    return local_minimum(objective, scanned)


def local_minimum(objective: Objective, point: Array) -> Array:
    """Takes turns between the parameters that act smoothly and those that act in jumps."""
    for _ in range(_SWEEPS):
        point = descended = objective.descend(point)
        for index in np.flatnonzero(~objective.jacobian(point).any(axis=0)).tolist():
            if objective.model.is_spent():
                return point
            point = scan(objective.cost, point, index)
        for _ in range(_INTEGER_STEPS):
            neighbour = min([point, *integer_neighbours(objective, point)], key=objective.cost)
            if objective.cost(neighbour) >= objective.cost(point) - _EXACT:
                break
            point = neighbour
        if np.array_equal(point, descended) or objective.model.is_spent():
            break
    return point


def integer_neighbours(objective: Objective, point: Array) -> Iterator[Array]:
    """The best fits with one integer higher or lower by 1. The other parameters may make up for it."""
    model = objective.model
    for index in np.flatnonzero(model.is_integer).tolist():
        parameter, value = model.parameters[index], model.values(point)[index]
        for other in (value - 1, value + 1):
            if parameter.low <= other <= parameter.high:
                yield objective.descend(moved(point, index, parameter.position_of(other)))


def candidates(model: Model, count: int) -> Array:
    """Points that cover the ranges evenly."""
    return qmc.Halton(len(model.parameters), seed=0).random(count)


def typical_changes(model: Model) -> Array:
    """For each column, how much it varies that the state before does not tell. It is never 0."""
    columns = model.columns
    change = np.where(
        np.isnan(columns.before), columns.recorded, columns.difference(columns.recorded, columns.before)
    )
    spread = np.nanstd(change, axis=0)
    return np.where(spread > 1e-9, spread, 1.0)


def _starts(objective: Objective) -> Iterator[Array]:
    yield objective.model.declared
    yield from sorted(candidates(objective.model, _CANDIDATES), key=objective.cost)[: _MOST_STARTS - 1]
