"""One step of the method of simulated moments.

The moments are the mean and the variance of each column, given the state and action. Each transition is
weighted by how its moments depend on the parameters, as in Fisher scoring. The draws come in two halves, and
one half gives the weights for the other's errors, so that few draws add noise but no bias.
"""

import numpy as np
from scipy.optimize import lsq_linear

from .columns import Array
from .intervals import UNKNOWN
from .model import Model
from .scan import moved
from .search import typical_changes

_WIDTH = 0.06  # of a difference quotient: wide, since a draw changes in jumps
_REACH = 0.25  # of one step


def drawn_errors(model: Model, point: Array, rows: Array, draws: range) -> Array:
    """Each draw less the recorded outcome, by draw, row and column.

    A draw has the same seed at every point. These common random numbers make points comparable.
    """
    drawn = np.array([model.predict(point, rows, rows + draw * len(model.states)) for draw in draws])
    return model.columns.errors(drawn, rows) / typical_changes(model)


def scoring_step(
    model: Model, point: Array, free: Array, rows: Array, draws: int, hold_integers: bool = False
) -> tuple[Array, Array]:
    """Returns a better point, and the covariance of the free positions."""
    # Squares are taken about a mean from draws of their own, which keeps the two halves independent.
    centre = np.nan_to_num(drawn_errors(model, point, rows, range(draws, 2 * draws)).mean(axis=0))

    def moments(at: Array) -> Array:
        """Simulated less recorded, for each half."""
        halves = drawn_errors(model, at, rows, range(draws)).reshape(2, -1, *centre.shape)
        return np.concatenate([halves, (halves - centre) ** 2 - centre**2], axis=3).mean(axis=1)

    gaps = moments(point)
    failures, gaps = np.isnan(gaps).mean(), np.nan_to_num(gaps)
    scale = np.sqrt((gaps**2).mean(axis=(0, 1))) + 1e-3
    slopes = []
    for index in np.flatnonzero(free).tolist():
        parameter = model.parameters[index]
        width = max(_WIDTH, parameter.is_integer / (parameter.high - parameter.low))
        low, high = (point[index] + np.array([-width, width])).clip(0, 1)
        rise = moments(moved(point, index, high)) - moments(moved(point, index, low))
        slopes.append(np.nan_to_num(rise) / (high - low))
    weights = np.stack(slopes, axis=-1) / scale[:, None]
    scores = np.einsum("hnmp,hnm->np", weights[::-1], gaps / scale) / 2
    reach = np.where(model.is_integer[free] & hold_integers, 1e-9, _REACH)
    step, covariance = _newton(np.einsum("nmp,nmq->pq", *weights), scores, point[free], reach)
    for share in (1, 0.5, 0.25):  # a step may lead to values at which the simulator fails
        stepped = moved(point, free, (point[free] + share * step).clip(0, 1))
        if np.isnan(drawn_errors(model, stepped, rows, range(1))).mean() <= failures + 0.01:
            return stepped, covariance
    return point, covariance


def _newton(information: Array, scores: Array, start: Array, reach: Array) -> tuple[Array, Array]:
    """Returns the step that makes the scores sum to 0 within the ranges, and the sandwich covariance."""
    strengths, directions = np.linalg.eigh((information + information.T) / 2)
    is_seen = strengths > 1e-6
    seen, blind, roots = directions[:, is_seen], directions[:, ~is_seen], np.sqrt(strengths[is_seen])
    inverse = seen / roots**2 @ seen.T
    # The identity's rows are a weak pull towards the start, which holds the blind directions still.
    step = lsq_linear(
        np.vstack([roots[:, None] * seen.T, np.eye(len(start))]),
        np.concatenate([-seen.T @ scores.sum(axis=0) / roots, np.zeros(len(start))]),
        bounds=(np.maximum(-start, -reach), np.minimum(1 - start, reach)),
        method="bvls",
    ).x
    spread = scores @ inverse
    return step, spread.T @ spread + UNKNOWN * blind @ blind.T
