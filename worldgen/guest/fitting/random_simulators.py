"""Fits a random simulator."""

from functools import partial

import numpy as np

from .columns import Array
from .intervals import DEVIATIONS, UNKNOWN, Estimate, from_covariance
from .matching import fit_matched_draws
from .model import Model
from .moments import drawn_errors, scoring_step
from .scan import plateau, scan, with_first_guesses
from .search import candidates

_CANDIDATES = 24
_FEW_ROWS, _MANY_ROWS = 150, 1000
_ROUGH_DRAWS, _FINE_DRAWS, _LAST_DRAWS = (4,) * 6, (4, 4, 8), 16  # for each transition, in each round
_FAILED = 1e3  # the error, in typical changes, where the simulator raises or gives NaN


def fit_random(model: Model) -> Estimate:
    """Takes turns between the moments, on ever more draws, and the parameters that follow exactly."""
    model.rows = many = model.rows[:_MANY_ROWS]
    few = many[:_FEW_ROWS]
    point = min([model.declared, *candidates(model, _CANDIDATES)], key=_EnergyScore(model, few).cost)
    score = _EnergyScore(model, many)
    free, covariance = np.ones(len(point), bool), UNKNOWN * np.eye(len(point))
    for rows, rounds in ((few, _ROUGH_DRAWS), (many, _FINE_DRAWS)):
        for draws in rounds if free.any() else ():
            point, covariance[np.ix_(free, free)] = scoring_step(model, point, free, rows, draws)
        point = score.scanned(point, _in_jumps(model, covariance))
        # The second time finds what rough values had hidden, as when no draw left any stock to pay for.
        point, covariance, is_matched = fit_matched_draws(model, point)
        free = ~is_matched
    if free.any():
        point, covariance[np.ix_(free, free)] = scoring_step(
            model, point, free, many, _LAST_DRAWS, hold_integers=True
        )
    in_jumps = _in_jumps(model, covariance)
    point = with_first_guesses(score.cost, point, np.where(in_jumps, model.declared, point))
    estimate = from_covariance(point, covariance)
    for index in np.flatnonzero(in_jumps & (estimate.tied.sum(axis=1) <= 1)).tolist():
        estimate.intervals[index] = plateau(partial(score.is_as_good, point), point, index)
    return estimate


def _in_jumps(model: Model, covariance: Array) -> Array:
    """Marks the integers, and the parameters that had no slope."""
    return model.is_integer | np.isclose(np.diag(covariance), UNKNOWN)


class _EnergyScore:
    """A proper scoring rule: a draw's distance from the record, less half of that from another draw."""

    def __init__(self, model: Model, rows: Array) -> None:
        self._model, self._rows = model, rows
        self._scores: dict[tuple[float, ...], Array] = {}

    def cost(self, point: Array) -> float:
        return float(self._by_row(point).sum())

    def is_as_good(self, best: Array, point: Array) -> bool:
        """A paired test over the transitions."""
        rises = self._by_row(point) - self._by_row(best)
        return bool(rises.sum() <= DEVIATIONS * np.linalg.norm(rises - rises.mean()))

    def scanned(self, point: Array, which: Array) -> Array:
        for index in np.flatnonzero(which).tolist():
            point = scan(self.cost, point, index)
        return point

    def _by_row(self, point: Array) -> Array:
        if (key := tuple(self._model.values(point))) not in self._scores:
            errors = drawn_errors(self._model, point, self._rows, range(4))
            between = np.nan_to_num(np.abs(errors - np.roll(errors, 1, axis=0)))
            self._scores[key] = (np.nan_to_num(np.abs(errors), nan=_FAILED) - between / 2).mean(axis=(0, 2))
        return self._scores[key]
