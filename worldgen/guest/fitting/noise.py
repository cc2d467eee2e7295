"""Weighs the errors of a deterministic simulator by the noise in the data.

The recorded state is as noisy as the next one. Plain least squares would take that for a weaker dependence
on the state, and bias the parameters. So the true states are estimated too, as in orthogonal distance
regression (the Gauss-Helmert model): each round linearises the step at the best estimate of its state.
"""

from typing import Any

import numpy as np

from ..values import replaced
from .columns import Array
from .model import Model
from .objective import Objective, limited_slope
from .search import typical_changes

_FREEDOM = 8  # of Student's t, which keeps outliers from setting the noise's size
_ITERATIONS = 100
_LEAST_NOISE = 1e-6  # beside a column's size: about what float32 and the written digits leave
_WHOLE_NOISE = 0.1  # the least for a count or a flag, so that one miss is not beyond all doubt
_STATE_STEP = 1e-3
_OUTLIER = 5  # deviations


def weighted_objective(model: Model, point: Array) -> Objective:
    """The objective under the noise that the errors at this point show."""
    rows, columns = model.rows, model.columns
    is_real = model.real_columns(point)
    recorded = np.nan_to_num(columns.before[rows])
    is_noisy = is_real & np.isfinite(columns.before[rows]).all(axis=0)
    errors = np.nan_to_num(columns.errors(model.predict(point, rows), rows))
    slopes = _state_slopes(model, point, recorded, is_noisy)
    before, after = _variances(model, errors, slopes, is_real)
    whitening = _whitening(slopes, before, after)

    whitened = _times(whitening, errors)
    whitened[np.abs(whitened).max(axis=1) > _OUTLIER] = 0  # it says nothing of the true state
    shifts = -before * _times((whitening @ slopes).swapaxes(1, 2), whitened)
    states = _states(model, recorded + shifts, is_noisy)
    offsets = _times(slopes, shifts)

    def residuals(point: Array) -> Array:
        errors = columns.errors(model.predict(point, rows, states=states), rows) - offsets
        return np.where(np.isnan(errors), np.nan, _times(whitening, np.nan_to_num(errors)))

    return Objective(model, residuals)


def _state_slopes(model: Model, point: Array, recorded: Array, is_noisy: Array) -> Array:
    """For each row, the derivative of each column of the outcome by each column of the state."""
    here = model.predict(point, model.rows)
    slopes = np.zeros((*here.shape, len(is_noisy)))
    for index, step in zip(
        np.flatnonzero(is_noisy), _STATE_STEP * typical_changes(model)[is_noisy], strict=True
    ):
        sides = []
        for change in (-step, step):
            states = _states(model, recorded + change, np.arange(len(is_noisy)) == index)
            sides.append(
                model.columns.difference(model.predict(point, model.rows, states=states), here) / change
            )
        slopes[:, :, index] = limited_slope(*sides)
    return slopes


def _variances(model: Model, errors: Array, slopes: Array, is_real: Array) -> tuple[Array, Array]:
    """The variance of each recorded number of the states, and of the outcomes.

    Each field has noise of a fixed size, and noise in proportion to its value. Both are found by maximum
    likelihood, with the multiplicative updates for variance components.
    """
    rows, columns = model.rows, model.columns
    before, after = (
        np.stack([np.ones_like(values), np.nan_to_num(values) ** 2])
        for values in (columns.before[rows], columns.recorded[rows])
    )
    size = np.sqrt(after[1].mean(axis=0))
    least = np.where(is_real, _LEAST_NOISE * np.where(size > 0, size, 1), _WHOLE_NOISE) ** 2
    gains, squares = slopes**2, errors**2

    def by_component(weights: Array) -> Array:
        return (after * weights + before * _times(gains.swapaxes(1, 2), weights)).sum(axis=1, keepdims=True)

    components = (squares.mean(axis=0) + least) / (after.mean(axis=1, keepdims=True) + least)
    for _ in range(_ITERATIONS):
        total = least + (components * after).sum(axis=0) + _times(gains, (components * before).sum(axis=0))
        weights = (_FREEDOM + 1) / (_FREEDOM + squares / total)
        components *= by_component(weights * squares / total**2) / (by_component(1 / total) + 1e-300)
    return least + (components * before).sum(axis=0), least + (components * after).sum(axis=0)


def _whitening(slopes: Array, before: Array, after: Array) -> Array:
    """For each row, the matrix that makes its errors independent, with a deviation of 1."""
    covariance = (slopes * before[:, None, :]) @ slopes.swapaxes(1, 2)
    diagonal = np.arange(after.shape[1])
    covariance[:, diagonal, diagonal] = covariance[:, diagonal, diagonal] * (1 + 1e-9) + after
    return np.linalg.inv(np.linalg.cholesky(covariance))


def _states(model: Model, numbers: Array, which: Array) -> list[Any]:
    """The recorded states, with the marked columns taken from `numbers`."""
    names = [model.columns.names[index] for index in np.flatnonzero(which)]
    return [
        replaced(model.states[row], dict(zip(names, values, strict=True)), "state")
        for row, values in zip(model.rows, numbers[:, which].tolist(), strict=True)
    ]


def _times(matrices: Array, vectors: Array) -> Array:
    return np.einsum("nij,nj->ni", matrices, vectors)
