"""Finds short expressions whose values match a list of amounts, by trying each of a few forms."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, permutations

import numpy as np
from numpy.typing import NDArray

from worldgen.align.quantities import plus
from worldgen_planner import Atom
from worldgen_planner.arithmetic import SCALE, Millionths, as_number
from worldgen_planner.model import Expression, Operation

_Column = NDArray[np.float64]

# What each piece of an expression adds to the cost of the edit that brings it in.
_TERM, _CONSTANT, _FACTOR, _OFFSET, _SECOND_TERM = 1, 2, 7, 9, 10
_MOST_TERMS_PAIRED, _MOST_TERMS_TRIPLED = 30, 8
_MOST_FITS = 8
_TOLERANCE = 2 / SCALE


def fitted_expressions(
    wanted: Sequence[Millionths], values: Mapping[Atom, Sequence[Millionths | None]]
) -> list[tuple[Expression, int]]:
    """Returns the expressions that match the most of the wanted amounts, each with its cost.

    `values` has each function's value for each of those amounts. The caller checks the fits exactly.
    """
    goal = np.array(wanted, dtype=np.float64) / SCALE
    columns = {term: np.array(column, dtype=np.float64) / SCALE for term, column in values.items()}
    constant = _commonest(goal)
    # A function that happens to be 0 or 1 is a coincidence. One that has any other amount hardly is.
    fits: list[tuple[int, int, Expression]] = [
        (_matches(goal, constant), 0 if abs(constant) in (0, 1) else _CONSTANT, as_number(_exact(constant)))
    ]
    with np.errstate(all="ignore"):
        for expression, column, cost in _forms(columns):
            fits.append((_matches(goal, column), cost, expression))
            if cost <= _TERM + _SECOND_TERM:
                fits += _with_constants(goal, expression, column, cost)
    ranked = sorted((fit for fit in fits if fit[0]), key=lambda fit: (-fit[0], fit[1]))
    return [(expression, cost) for _, cost, expression in ranked[:_MOST_FITS]]


def _forms(columns: Mapping[Atom, _Column]) -> Iterator[tuple[Expression, _Column, int]]:
    yield from ((term, column, _TERM) for term, column in columns.items())
    items, cost = list(columns.items())[:_MOST_TERMS_PAIRED], _TERM + _SECOND_TERM
    for (left, lefts), (right, rights) in combinations(items, 2):
        yield Operation("+", (left, right)), lefts + rights, cost
        yield Operation("*", (left, right)), lefts * rights, cost
    for (left, lefts), (right, rights) in permutations(items, 2):
        difference = Operation("-", (left, right))
        yield difference, lefts - rights, cost
        yield Operation("/", (left, right)), lefts / rights, cost + 1
        for factor, factors in items if len(items) <= _MOST_TERMS_TRIPLED else ():
            yield Operation("*", (difference, factor)), (lefts - rights) * factors, cost + _SECOND_TERM


def _with_constants(
    goal: _Column, expression: Expression, column: _Column, cost: int
) -> Iterator[tuple[int, int, Expression]]:
    """Fits a factor, an offset, and both. Each takes one more distinct value than it has constants."""
    known = np.isfinite(column)
    distinct, firsts = np.unique(column[known], return_index=True)
    if len(distinct) < 2:
        return
    if factor := _commonest(goal / column):
        yield _matches(goal, factor * column), cost + _FACTOR, _times(expression, factor)
    if offset := _commonest(goal - column):
        yield _matches(goal, column + offset), cost + _OFFSET, plus(expression, _exact(offset))
    if len(distinct) > 2 and (factor := _commonest(np.diff(goal[known][firsts]) / np.diff(distinct))):
        offset = _commonest(goal - factor * column)
        line = plus(_times(expression, factor), _exact(offset))
        yield _matches(goal, factor * column + offset), cost + _FACTOR + _OFFSET, line


def _times(expression: Expression, factor: float) -> Expression:
    """Divides where that is by a whole number, since a third has no exact decimal."""
    if abs(factor) < 1 and abs(factor - 1 / round(1 / factor)) < _TOLERANCE:
        return Operation("/", (expression, round(1 / factor)))
    return Operation("*", (expression, as_number(_exact(factor))))


def _commonest(column: _Column) -> float:
    """Returns the median, which is the commonest value wherever most agree."""
    finite = np.sort(column[np.isfinite(column)])
    middle = float(finite[len(finite) // 2]) if len(finite) else 0.0
    return middle if _exact(middle) else 0.0


def _matches(goal: _Column, predicted: _Column | float) -> int:
    return int(np.count_nonzero(np.abs(goal - predicted) < _TOLERANCE * np.maximum(1, np.abs(goal))))


def _exact(value: float) -> Millionths:
    return round(value * SCALE)
