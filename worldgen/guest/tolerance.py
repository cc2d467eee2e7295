"""What a step can give if each recorded number is only right to within a tolerance."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from typing import Any

from .probes import outcome_of
from .simulator import Simulator
from .values import close, fields, is_number, named, replaced, slack

_CORNERS = 64


def nearby_outcomes(
    simulator: Simulator, state: Any, action: Any, tolerance: float, seed: int | None = None
) -> Iterator[list[Any]]:
    """The outcomes from the state and action, and from the corners of the box of those close to them."""

    def step(state: Any, action: Any) -> list[Any]:
        if seed is not None:
            simulator.reseed(seed)
        return outcome_of(simulator, state, action)

    yield (outcome := step(state, action))
    real = {name for name, value in fields(outcome[0], "state") if isinstance(value, float)}
    takes_floats = getattr(getattr(simulator.action_space, "dtype", None), "kind", "") == "f"
    measured = {name: value for name, value in fields(state, "state") if name in real and is_number(value)}
    for name, value in fields(action, "action"):
        if is_number(value) and (takes_floats or value % 1):
            measured[name] = value
    for signs in _corners(len(measured)):
        pairs = zip(measured.items(), signs, strict=True)
        corner = {name: value + sign * slack(value, tolerance) for (name, value), sign in pairs}
        with suppress(Exception):  # a corner may be no state at all
            yield step(replaced(state, corner, "state"), replaced(action, corner, "action"))


def spans(outcomes: Iterator[list[Any]]) -> dict[str, list[Any]]:
    """For each field, its values: only the least and the greatest if they are floats."""
    found = defaultdict(list)
    for outcome in outcomes:
        for name, value in named(outcome).items():
            found[name].append(value)
    return {
        name: [float(min(values)), float(max(values))]
        if _are_measured(values)
        else list({repr(value): value for value in values}.values())
        for name, values in found.items()
    }


def nearby_spans(cases: list[list[Any]], tolerance: float) -> list[dict[str, list[Any]]]:
    simulator = Simulator()
    return [spans(nearby_outcomes(simulator, state, action, tolerance)) for state, action in cases]


def beyond(outcome: Sequence[Any], found: Mapping[str, Sequence[Any]], tolerance: float) -> list[str]:
    """The names of the outcome's fields that are not within the tolerance of their spans."""
    return [
        name for name, value in named(outcome).items() if not _spans(found.get(name, ()), value, tolerance)
    ]


def _spans(values: Sequence[Any], value: Any, tolerance: float) -> bool:
    if is_number(value) and _are_measured(values) and min(values) <= value <= max(values):
        return True
    return any(close(value, other, tolerance) for other in values)


def _are_measured(values: Sequence[Any]) -> bool:
    return all(map(is_number, values)) and any(isinstance(value, float) for value in values)


def _corners(count: int) -> list[Sequence[int]]:
    if 2**count <= _CORNERS:
        return list(product((-1, 1), repeat=count)) if count else []
    chooser = random.Random(0)
    return [chooser.choices((-1, 1), k=count) for _ in range(_CORNERS)]
