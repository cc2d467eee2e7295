"""How far the data settles each parameter."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import orth

from .columns import Array
from .objective import CAUCHY, STEP, Objective

DEVIATIONS = 1.96  # for a 95% interval
UNKNOWN = 1e6  # the variance of a position of which the data says nothing

_TIED = 0.9  # a correlation from which two parameters stand in for each other


class Estimate(NamedTuple):
    """All in positions from 0 to 1, with an entry or a row for each parameter."""

    point: Array
    intervals: Array
    tied: Array  # whether a change to one can be made up for by another


def from_covariance(point: Array, covariance: Array) -> Estimate:
    deviations = np.sqrt(np.diag(covariance))
    intervals = point[:, None] + DEVIATIONS * np.outer(deviations, [-1, 1])
    is_blind = deviations**2 > UNKNOWN * 1e-4
    # Where many directions are blind, each correlation between their parameters can be small.
    least = np.where(np.outer(is_blind, is_blind), 0.01, _TIED)
    tied = np.abs(covariance) > least * np.outer(deviations, deviations)
    return Estimate(point, intervals.clip(0, 1), tied)


def curvature_covariance(objective: Objective, point: Array) -> tuple[Array, Array]:
    """Returns the covariance of the positions, and a mark for the parameters that act smoothly.

    A direction is blind if the residuals change along it by no more than the error of the difference
    quotients, which shows in how two step sizes disagree.
    """
    weights = 1 / np.sqrt(1 + (objective.residuals(point)[:, None] / CAUCHY) ** 2)
    fine, coarse = (weights * objective.jacobian(point, step) for step in (STEP, 2 * STEP))
    error = fine - coarse
    has_kink = np.linalg.norm(error, axis=1) > 0.01 * np.linalg.norm(fine, axis=1)
    fine[has_kink] = error[has_kink] = 0
    covariance, is_smooth = UNKNOWN * np.eye(len(point)), fine.any(axis=0)
    if is_smooth.any():
        covariance[np.ix_(is_smooth, is_smooth)] = _inverse_information(
            fine[:, is_smooth], error[:, is_smooth]
        )
    return covariance, is_smooth


def _inverse_information(jacobian: Array, error: Array) -> Array:
    norms = np.linalg.norm(jacobian, axis=0)
    square = np.vstack([jacobian / norms, np.zeros((len(norms), len(norms)))])  # there may be too few rows
    _, strengths, directions = np.linalg.svd(square, full_matrices=False)
    directions = directions / norms
    is_blind = strengths <= 3 * np.linalg.norm(error @ directions.T, axis=0) + 1e-4
    seen = directions[~is_blind] / strengths[~is_blind, None]
    blind = orth(directions[is_blind].T) if is_blind.any() else np.zeros((len(norms), 0))
    blind[np.linalg.norm(blind, axis=1) < 0.02] = 0  # so little is an error of the quotients
    return seen.T @ seen + UNKNOWN * blind @ blind.T
