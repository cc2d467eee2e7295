"""Compares two samples of a simulator's outcomes, one field at a time."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from .values import close, is_number, named

_SIGMAS = 4.5
_FEW_VALUES = 10


def differing_field(ours: Sequence[Any], theirs: Sequence[Any]) -> str:
    """Returns the name of a field whose values differ by more than chance, or "". The sizes are equal."""
    first, second = _columns(ours), _columns(theirs)
    for name in dict.fromkeys([*first, *second]):
        if _differ(first[name], second[name]):
            return name if len(first[name]) == len(second[name]) else "state"
    return ""


def unseen_field(outcome: Any, sample: Sequence[Any]) -> str:
    """Returns the name of a field that takes few values in the sample, and never the outcome's; or ""."""
    columns = _columns(sample)
    for name, value in named(outcome).items():
        values = {repr(item): item for item in columns[name]}.values()
        if len(values) <= _FEW_VALUES and not any(close(value, other) for other in values):
            return name
    return ""


def _columns(outcomes: Sequence[Any]) -> dict[str, list[Any]]:
    columns = defaultdict(list)
    for outcome in outcomes:
        for name, value in named(outcome).items():
            columns[name].append(value)
    return columns


def _differ(first: list[Any], second: list[Any]) -> bool:
    if not first or not second:
        return len(first) != len(second)
    if len(first) == len(second) and all(map(close, first, second)):
        return False
    if all(len(set(map(repr, values))) == 1 for values in (first, second)):
        return not close(first[0], second[0])
    # Kolmogorov and Smirnov's test, with each gap in its own standard deviations so that the tails count.
    numeric = all(map(is_number, [*first, *second]))
    ours, theirs = (
        np.sort(np.array(values, float).round(6) if numeric else [*map(repr, values)])
        for values in (first, second)
    )
    cuts = np.concatenate([ours, theirs])
    below = [np.searchsorted(values, cuts, side="right") for values in (ours, theirs)]
    share = (below[0] + below[1]) / len(cuts)
    deviation = np.sqrt(share * (1 - share) * (1 / len(ours) + 1 / len(theirs)))
    return bool((abs(below[0] / len(ours) - below[1] / len(theirs)) > _SIGMAS * deviation).any())
