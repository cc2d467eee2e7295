"""Fits a deterministic simulator."""

import numpy as np

from .columns import Array
from .intervals import DEVIATIONS, Estimate, curvature_covariance, from_covariance
from .model import Model
from .noise import weighted_objective
from .objective import Objective
from .scan import moved, with_first_guesses
from .search import integer_neighbours, local_minimum, search

_ROUNDS = 6
_SETTLED = 0.05  # a round that gains less has moved the values by a third of a deviation at most
_AS_GOOD = DEVIATIONS**2 / 2  # a rise in cost that the data cannot tell from none


def fit_least_squares(model: Model) -> Estimate:
    """Finds the basin, and then estimates the noise and the parameters by turns."""
    point = search(model)
    model.begin_phase()
    for _ in range(_ROUNDS):
        objective = weighted_objective(model, point)
        start, point = point, local_minimum(objective, point)
        if objective.cost(start) - objective.cost(point) < _SETTLED or model.is_spent():
            break
    point = with_first_guesses(objective.cost, point, model.declared)
    covariance, is_smooth = curvature_covariance(objective, point)
    _, intervals, tied = from_covariance(point, covariance)
    for index in np.flatnonzero(~is_smooth).tolist():
        if model.is_spent():
            break  # the interval stays the whole range
        point = _off_the_edge(objective, point, index)
        intervals[index] = objective.plateau(point, index, _AS_GOOD)
    for rival in integer_neighbours(objective, point):
        if objective.cost(rival) <= objective.cost(point) + _AS_GOOD:
            differs = (rival < intervals[:, 0]) | (rival > intervals[:, 1])
            tied |= np.outer(differs, differs)
            intervals = np.column_stack(
                [np.minimum(intervals[:, 0], rival), np.maximum(intervals[:, 1], rival)]
            )
    return Estimate(point, intervals, tied)


def _off_the_edge(objective: Objective, point: Array, index: int) -> Array:
    """Of the values that fit equally well, keeps the declared one, or else takes the one in the middle."""
    if point[index] == objective.model.declared[index]:
        return point
    middle = np.mean(objective.plateau(point, index, 0))
    return min(moved(point, index, middle), point, key=objective.cost)
