"""Crafter's score, for any game that keeps a record of achievements."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean


def success_rates(records: Sequence[Mapping[str, bool]]) -> dict[str, float]:
    """Returns, for each achievement, the percentage of the episodes that unlocked it."""
    names = sorted({name for record in records for name in record})
    return {name: 100 * fmean(record.get(name, False) for record in records) for name in names}


def geometric_score(rates: Mapping[str, float]) -> float | None:
    """Returns the geometric mean of the percentages, each raised by 1 so that a zero does not decide it."""
    return math.expm1(fmean(map(math.log1p, rates.values()))) if rates else None
