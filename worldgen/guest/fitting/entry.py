"""Fits a simulator's parameters to recorded transitions."""

import warnings
from typing import Any

import numpy as np

from ..retesting import silence
from .least_squares import fit_least_squares
from .model import Model
from .parameters import Parameter
from .random_simulators import fit_random


def fit(source: str, declared: list[list[Any]], transitions: list[list[Any]]) -> dict[str, Any]:
    """Returns, for each parameter, its position, that of each end of its interval, and those tied to it."""
    model = Model(source, [Parameter(*fields) for fields in declared], transitions)
    # Values far from the truth make a simulator overflow, and its warnings would pass the limit on output.
    with silence(), warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        is_random = model.is_random()
        point, intervals, tied = (fit_random if is_random else fit_least_squares)(model)
        model.require_a_step(point)
    np.fill_diagonal(tied, False)
    estimates = list(zip(point, intervals, tied, strict=True))
    return {
        "is_random": is_random,
        "cut_short": model.was_cut_short,
        "used": len(model.rows),
        "estimates": estimates,
    }
