"""Fits those parameters of a random simulator that follow exactly once the luck is known.

A price is one: the next state shows how many were sold, and then the reward leaves no doubt. For each
transition this finds the seed whose draw is most like it, and fits as if the simulator were deterministic.
"""

import numpy as np

from .columns import Array
from .intervals import UNKNOWN, curvature_covariance
from .model import Model
from .objective import Objective
from .search import typical_changes

_ROWS, _DRAWS, _ROUNDS = 400, 24, 3
_CLOSE = 0.05  # of a typical change. Errors above it mean that the draws were not the ones that happened
_LEAST_NOISE = 1e-6


def fit_matched_draws(model: Model, start: Array) -> tuple[Array, Array, Array]:
    """Returns a point, its covariance, and a mark for the parameters that this has settled."""
    point, noise = start, np.full(len(model.columns.names), _CLOSE)
    for _ in range(_ROUNDS):
        rows, seeds, is_usable = _match(model, point)
        before, point = point, _objective(model, rows, seeds, is_usable, noise).descend(point)
        errors = _objective(model, rows, seeds, is_usable, 1).residuals(point).reshape(is_usable.shape)
        sizes = [np.abs(column[usable]) for column, usable in zip(errors.T, is_usable.T, strict=True)]
        # Two thirds of normal errors lie within one deviation.
        noise = np.array([np.quantile(size, 0.68) if len(size) else 0 for size in sizes]) + _LEAST_NOISE
        if model.values(point) == model.values(before):
            break
    covariance, is_matched = curvature_covariance(
        _objective(model, rows, seeds, is_usable & (noise < _CLOSE), noise), point
    )
    is_matched &= np.diag(covariance) < 1  # the moments may settle what this leaves open
    covariance = np.where(np.outer(is_matched, is_matched), covariance, UNKNOWN * np.eye(len(point)))
    return np.where(is_matched, point, start), covariance, is_matched


def _match(model: Model, point: Array) -> tuple[Array, Array, Array]:
    """Returns rows, the best seed for each, and a mark for the numbers that can be compared.

    Those are the ones whose draw has every count and flag right, and that other draws repeat. A number
    that never repeats has continuous noise, and some draw would be near it whatever the parameters are.
    """
    rows, is_real = model.rows[:_ROWS], model.real_columns(point)
    seeds = rows + len(model.states) * np.arange(_DRAWS)[:, None]
    drawn = np.array([model.predict(point, rows, some) for some in seeds])
    errors = np.nan_to_num(np.abs(model.columns.errors(drawn, rows)) / typical_changes(model), nan=np.inf)
    repeats = np.array([(drawn == one).sum(axis=0) > 1 for one in drawn])
    is_possible = ~errors[:, :, ~is_real].any(axis=2)
    best = np.where(is_possible, errors.sum(axis=2), np.inf).argmin(axis=0), np.arange(len(rows))
    return rows, seeds[best], repeats[best] & is_real & is_possible[best][:, None]


def _objective(model: Model, rows: Array, seeds: Array, is_usable: Array, noise: Array) -> Objective:
    scale = noise * typical_changes(model)

    def residuals(point: Array) -> Array:
        return np.where(is_usable, model.columns.errors(model.predict(point, rows, seeds), rows) / scale, 0)

    return Objective(model, residuals)
