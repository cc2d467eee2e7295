"""Fits a random simulator by the method of simulated moments, with common random numbers.

The moments are the mean and the variance of each column, given the state and action. Each transition is
weighted by how its moments depend on the parameters, as in Fisher scoring. The draws come in two halves, and
one half gives the weights for the other's errors, so that few draws add noise but no bias.
"""

import numpy as np
from scipy.optimize import lsq_linear

from .columns import Array
from .fit_intervals import UNKNOWN, Estimate, from_covariance
from .fit_matching import fit_matched_draws
from .fit_model import Model
from .fit_objective import moved
from .fit_search import candidates, typical_changes

_CANDIDATES = 24
_ROUGH = [(150, 4)] * 6  # the rows, and the draws for each, in each round
_FINE = [(1000, 4), (1000, 8), (1000, 16)]
_WIDTH = 0.06  # of a difference quotient: wide, since a draw changes in jumps
_REACH = 0.25  # of one round's step
_FAILED = 1e3  # the error, in typical changes, where the simulator raises or gives NaN


def fit_moments(model: Model) -> Estimate:
    everything = np.ones(len(model.parameters), bool)
    point = min([model.declared, *candidates(model, _CANDIDATES)], key=lambda at: _energy_score(model, at))
    for rows, draws in _ROUGH:
        point, _ = _scoring_step(model, point, everything, model.rows[:rows], draws)
    point, covariance, is_matched = fit_matched_draws(model, point)
    if (free := ~is_matched).any():
        for rows, draws in _FINE:
            point, covariance[np.ix_(free, free)] = _scoring_step(
                model, point, free, model.rows[:rows], draws
            )
    # The steps end on any position within an integer's share of the range.
    point = np.array(
        [item.position_of(value) for item, value in zip(model.parameters, model.values(point), strict=True)]
    )
    has_no_effect = np.diag(covariance) == UNKNOWN
    return from_covariance(np.where(has_no_effect, model.declared, point), covariance)


def _errors(model: Model, point: Array, rows: Array, draws: int) -> Array:
    """Each draw less the recorded outcome, by draw, row and column. The seeds are the same at every point."""
    drawn = np.array([model.predict(point, rows, rows + draw * len(model.states)) for draw in range(draws)])
    return model.columns.errors(drawn, rows) / typical_changes(model)


def _energy_score(model: Model, point: Array) -> float:
    """A proper scoring rule: the distance from the data, less half the distance between two draws."""
    errors = _errors(model, point, model.rows[: _ROUGH[0][0]], 2)
    distance = np.nan_to_num(np.abs(errors), nan=_FAILED).mean()
    return float(distance - np.nan_to_num(np.abs(errors[0] - errors[1])).mean() / 2)


def _scoring_step(model: Model, point: Array, free: Array, rows: Array, draws: int) -> tuple[Array, Array]:
    """Returns a better point, and the covariance of the free positions."""
    errors = _errors(model, point, rows, draws)
    centres = np.nan_to_num(_halves(errors))[:, None]

    def moments(errors: Array) -> Array:
        """Simulated less recorded, for each half. Squares are taken about the other half's mean."""
        halves = errors.reshape(2, -1, *errors.shape[1:])
        squares = (halves - centres[::-1]) ** 2 - centres[::-1] ** 2
        return np.concatenate([halves.mean(axis=1), squares.mean(axis=1)], axis=2)

    gaps = np.nan_to_num(moments(errors))
    scale = np.sqrt((gaps**2).mean(axis=(0, 1))) + 1e-3
    slopes = []
    for index in np.flatnonzero(free):
        parameter = model.parameters[index]
        width = max(_WIDTH, parameter.is_integer / (parameter.high - parameter.low))
        low, high = (point[index] + np.array([-width, width])).clip(0, 1)
        below, above = (moments(_errors(model, moved(point, index, at), rows, draws)) for at in (low, high))
        slopes.append(np.nan_to_num(above - below) / (high - low))
    weights = np.stack(slopes, axis=-1) / scale[:, None]
    scores = np.einsum("hnmp,hnm->np", weights[::-1], gaps / scale) / 2
    step, covariance = _newton(np.einsum("nmp,nmq->pq", *weights), scores, point[free])
    for share in (1, 0.5, 0.25):  # a step may lead to values at which the simulator fails
        stepped = moved(point, free, (point[free] + share * step).clip(0, 1))
        if np.isnan(_errors(model, stepped, rows, 1)).mean() <= np.isnan(errors).mean() + 0.01:
            return stepped, covariance
    return point, covariance


def _newton(information: Array, scores: Array, start: Array) -> tuple[Array, Array]:
    """Returns the step that makes the scores sum to 0 within the ranges, and the sandwich covariance."""
    strengths, directions = np.linalg.eigh((information + information.T) / 2)
    is_seen = strengths > 1e-6
    seen, blind, roots = directions[:, is_seen], directions[:, ~is_seen], np.sqrt(strengths[is_seen])
    inverse = seen / roots**2 @ seen.T
    # The identity's rows are a weak pull towards the start, which holds the blind directions still.
    step = lsq_linear(
        np.vstack([roots[:, None] * seen.T, np.eye(len(start))]),
        np.concatenate([-seen.T @ scores.sum(axis=0) / roots, np.zeros(len(start))]),
        bounds=(np.maximum(-start, -_REACH), np.minimum(1 - start, _REACH)),
        method="bvls",
    ).x
    return step, inverse @ scores.T @ scores @ inverse + UNKNOWN * blind @ blind.T


def _halves(values: Array) -> Array:
    return values.reshape(2, -1, *values.shape[1:]).mean(axis=1)
