"""95% intervals: for a rate, a mean, and the difference between two rates on the same tasks."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist, fmean, stdev
from typing import NamedTuple

_Z = NormalDist().inv_cdf(0.975)


class Mean(NamedTuple):
    value: float
    margin: float | None  # None for a single episode


def wilson(won: int, episodes: int) -> tuple[float, float]:
    """Wilson's score interval, which stays honest when all or none are won."""
    centre = (won + _Z**2 / 2) / (episodes + _Z**2)
    margin = _Z * sqrt(won * (episodes - won) / episodes + _Z**2 / 4) / (episodes + _Z**2)
    return max(0.0, centre - margin), min(1.0, centre + margin)


def mean(values: Sequence[float]) -> Mean:
    """Student's interval. From seven values on, a Cornish-Fisher series gives t to within 1%."""
    if (freedom := len(values) - 1) < 1:
        return Mean(fmean(values), None)
    series = _Z + (_Z**3 + _Z) / (4 * freedom) + (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / (96 * freedom**2)
    t = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776, 5: 2.571}.get(freedom, series)
    return Mean(fmean(values), t * stdev(values) / sqrt(len(values)))


def paired_difference(gained: int, lost: int, pairs: int) -> tuple[float, float]:
    """Bonett and Price's adjusted Wald interval (2012), which has a width even when no pair differs."""
    up, down = (gained + 1) / (pairs + 2), (lost + 1) / (pairs + 2)
    margin = _Z * sqrt((up + down - (up - down) ** 2) / (pairs + 2))
    return max(-1.0, up - down - margin), min(1.0, up - down + margin)
