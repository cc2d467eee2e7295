"""Finds the steps that are likeliest to work in a pool of states, by a beam search over the parameters.

A row is a state with objects for the parameters bound so far. As in a database join, each round extends
every row by each object for one more parameter, and tests the suspects whose parameters are then all bound.
Rows with the same false suspects form a class, and the beam is shared out among the likeliest classes.
"""

from collections.abc import Iterator, Mapping, Set
from functools import cache
from typing import NamedTuple

import numpy as np

from worldgen.align.experimenter.ordering import join_order
from worldgen.align.experimenter.pool import StatePool
from worldgen.align.experimenter.relations import Flags, Floats, Numbers
from worldgen.align.experimenter.suspects import Suspects
from worldgen_planner import Atom, Step
from worldgen_planner.model import Not, free_variables

_JITTER = 0.3  # varies the weights, so that each search looks elsewhere and no two classes cost the same
_CELLS = 6_000_000  # the work of one round: rows, times objects, times suspects tested
_TESTS_A_SORT = 20  # sorting a row takes as long as this many tests
_NARROWEST, _WIDEST = 500, 10_000  # of the beam
_MOST_CLASSES = 1500
_MOST_CANDIDATES = 200


class Candidates(NamedTuple):
    """Steps to try, one for each class of false suspects, in the nearest state in which it was found."""

    pool: StatePool
    states: Numbers
    binding: Mapping[str, Numbers]  # in the order of the action's parameters
    false: Flags  # a row for each step, and a column for each suspect
    distances: Numbers

    def path(self, name: str, row: int) -> tuple[Step, ...]:
        """Returns the steps that lead to a row's state, and then its trial of the action."""
        args = tuple(self.pool.relations.objects[objects[row]] for objects in self.binding.values())
        return (*self.pool.paths[self.states[row]], Atom(name, args))


class _Rows(NamedTuple):
    states: Numbers
    binding: dict[str, Numbers]
    costs: Floats  # the summed weights of the false suspects, which also tell the classes apart

    def take(self, chosen: Numbers) -> "_Rows":
        binding = {name: objects[chosen] for name, objects in self.binding.items()}
        return _Rows(self.states[chosen], binding, self.costs[chosen])


class Join:
    """One search for the steps of one action."""

    def __init__(self, suspects: Suspects, pool: StatePool, rng: np.random.Generator) -> None:
        self._suspects, self._pool, self._rng = suspects, pool, rng
        self._variables = [free_variables(formula) for formula in suspects.formulas]
        self._confirmed = suspects.confirmed
        self._weights = suspects.costs * rng.lognormal(0, _JITTER, len(suspects.formulas))
        self._tested: list[int] = []  # the suspects whose parameters are bound
        self._failed: list[int] = []  # those of them that were false in some row that was kept

    def candidates(self) -> Candidates:
        """Returns the steps found. Some suspect is false for each, and no refusal rules it out."""
        parameters = self._suspects.table.action.parameters
        count = len(self._pool.paths)
        rows = self._test(_Rows(np.arange(count), {}, np.zeros(count)))
        for parameter, objects in join_order(self._suspects, self._pool):
            tests = len(self._due({*rows.binding, parameter})) + _TESTS_A_SORT
            width = int(np.clip(_CELLS // (tests * len(objects) + 1), _NARROWEST, _WIDEST))
            rows = self._test(self._extend(self._beam(rows, width), parameter, objects))
        distances = np.array([len(path) for path in self._pool.paths])
        rows = rows.take(np.flatnonzero(rows.costs > 0))
        rows = rows.take(np.lexsort((self._rng.random(len(rows.costs)), distances[rows.states])))
        rows = rows.take(np.unique(rows.costs, return_index=True)[1][:_MOST_CLASSES])
        false = self._false(rows)
        surprisal = self._suspects.surprisal(false)
        best = np.argsort(surprisal)[:_MOST_CANDIDATES]
        best = best[np.isfinite(surprisal[best])]
        rows = rows.take(best)
        binding = {parameter.name: rows.binding[parameter.name] for parameter in parameters}
        return Candidates(self._pool, rows.states, binding, false[best], distances[rows.states])

    def _due(self, bound: Set[str]) -> list[int]:
        """Returns the untested suspects that can be tested once these parameters are bound."""
        tested = set(self._tested)
        return [
            index for index, names in enumerate(self._variables) if index not in tested and names <= bound
        ]

    def _extend(self, rows: _Rows, parameter: str, objects: Numbers) -> _Rows:
        """Returns a grid of rows: a line for each old row, and a column for each object."""
        binding = {name: bound[:, None] for name, bound in rows.binding.items()}
        costs = np.repeat(rows.costs[:, None], len(objects), axis=1)
        return _Rows(rows.states[:, None], {**binding, parameter: objects[None, :]}, costs)

    def _test(self, grid: _Rows) -> _Rows:
        """Drops the rows in which a confirmed suspect is false, and charges the rest for the other ones."""
        due = self._due(grid.binding.keys())
        self._tested += due
        alive = np.ones(grid.costs.shape, dtype=np.bool_)
        for _, false in self._falsity([index for index in due if self._confirmed[index]], grid):
            alive &= ~false
            if not alive.any():
                break
        binding = {name: np.broadcast_to(bound, alive.shape)[alive] for name, bound in grid.binding.items()}
        rows = _Rows(np.broadcast_to(grid.states, alive.shape)[alive], binding, grid.costs[alive])
        costs = rows.costs
        for index, false in self._falsity([index for index in due if not self._confirmed[index]], rows):
            costs += self._weights[index] * false
            self._failed.append(index)
        return rows

    def _beam(self, rows: _Rows, width: int) -> _Rows:
        """Keeps the best rows. Each further row of a class counts for less, so that the beam stays varied."""
        if len(rows.costs) <= width:
            return rows
        shuffled = self._rng.permutation(len(rows.costs))
        order = shuffled[np.argsort(rows.costs[shuffled])]
        _, firsts, sizes = np.unique(rows.costs[order], return_index=True, return_counts=True)
        firsts, sizes = firsts[:_MOST_CLASSES], sizes[:_MOST_CLASSES]
        surprisal = self._suspects.outlook(self._false(rows.take(order[firsts])), self._tested)
        rank_in_class = np.arange(sizes.sum()) - np.repeat(firsts, sizes)
        scores = np.repeat(surprisal, sizes) + np.log1p(rank_in_class)
        best = np.argsort(scores)[:width]
        return rows.take(order[best[np.isfinite(scores[best])]])

    def _false(self, rows: _Rows) -> Flags:
        """Marks the false suspects of each row. Those that are still untested count as true."""
        false = np.zeros((len(self._variables), len(rows.costs)), dtype=np.bool_)
        for index, column in self._falsity(self._failed, rows):
            false[index] = column
        return false.T

    def _falsity(self, suspects: list[int], rows: _Rows) -> Iterator[tuple[int, Flags]]:
        """Yields each of these suspects that is false in some row, with the rows in which it is."""
        if not rows.costs.size:
            return
        pool = self._pool
        holds = cache(lambda formula: pool.relations.holds(formula, pool.truth, rows.states, rows.binding))
        for index in suspects:
            formula = self._suspects.formulas[index]
            false = holds(formula.part) if isinstance(formula, Not) else ~holds(formula)
            if false.any():
                yield index, false
