"""Finds the steps that are likeliest to work in a pool of states, by a beam search over the parameters.

A row is a state with objects for the parameters bound so far. As in a database join, each round extends
every row by each object for one more parameter, and tests the suspects whose parameters are then all bound.
Rows with the same false suspects form a class, and the beam is shared out among the likeliest classes.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from worldgen.align.experimenter.pool import Pool
from worldgen.align.experimenter.relations import Flags, Numbers, Scores
from worldgen.align.experimenter.suspects import Suspects
from worldgen_planner import Atom, Step
from worldgen_planner.model import Not, Variable, free_variables

_JITTER = 0.3  # varies the weights, so that each search looks elsewhere and no two classes cost the same
_WIDTH = 1500  # the rows that are kept after each round
_MOST_CLASSES = 1500
_MOST_CANDIDATES = 200


class Candidates(NamedTuple):
    """Steps to try, one for each class of false suspects, in the nearest state in which it was found."""

    pool: Pool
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
    costs: Scores  # the summed weights of the false suspects, which also tell the classes apart

    def take(self, chosen: Numbers) -> "_Rows":
        binding = {name: objects[chosen] for name, objects in self.binding.items()}
        return _Rows(self.states[chosen], binding, self.costs[chosen])


class Join:
    """One search for the steps of one action."""

    def __init__(self, suspects: Suspects, pool: Pool, rng: np.random.Generator) -> None:
        self._suspects, self._pool, self._rng = suspects, pool, rng
        self._variables = [free_variables(formula) for formula in suspects.formulas]
        self._confirmed = suspects.confirmed
        self._weights = suspects.costs * rng.lognormal(0, _JITTER, len(suspects.formulas))
        self._tested: list[int] = []  # the suspects whose parameters are bound

    def candidates(self) -> Candidates:
        """Returns the steps found. Some suspect is false for each, and no refusal rules it out."""
        parameters = self._suspects.table.action.parameters
        count = len(self._pool.paths)
        rows = self._test(_Rows(np.arange(count), {}, np.zeros(count)))
        for round_number in range(len(parameters)):
            if round_number:
                rows = self._beam(rows)
            unbound = [parameter for parameter in parameters if parameter.name not in rows.binding]
            rows = self._test(self._extend(rows, max(unbound, key=lambda one: self._selectivity(one, rows))))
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

    def _selectivity(self, parameter: Variable, rows: _Rows) -> float:
        """Says how much binding this parameter next would narrow the rows down."""
        bound, total = {*rows.binding, parameter.name}, 0.0
        for index, variables in enumerate(self._variables):
            if parameter.name in variables and isinstance(self._suspects.formulas[index], Atom):
                weight = self._weights[index] + self._confirmed[index]
                total += weight * len(variables) if variables <= bound else weight / 10
        return total

    def _extend(self, rows: _Rows, parameter: Variable) -> _Rows:
        """Returns a grid of rows: a line for each old row, and a column for each object."""
        objects = self._pool.relations.of_type(parameter.types)
        binding = {name: bound[:, None] for name, bound in rows.binding.items()}
        costs = np.repeat(rows.costs[:, None], len(objects), axis=1)
        return _Rows(rows.states[:, None], {**binding, parameter.name: objects[None, :]}, costs)

    def _test(self, grid: _Rows) -> _Rows:
        """Drops the rows in which a confirmed suspect is false, and charges the rest for the other ones."""
        tested = set(self._tested)
        due = [
            i for i, names in enumerate(self._variables) if i not in tested and names <= grid.binding.keys()
        ]
        self._tested += due
        alive = np.ones(grid.costs.shape, dtype=np.bool_)
        for _, false in self._falsity([index for index in due if self._confirmed[index]], grid):
            alive &= ~false
        binding = {name: np.broadcast_to(bound, alive.shape)[alive] for name, bound in grid.binding.items()}
        rows = _Rows(np.broadcast_to(grid.states, alive.shape)[alive], binding, grid.costs[alive])
        costs = rows.costs
        for index, false in self._falsity([index for index in due if not self._confirmed[index]], rows):
            costs += self._weights[index] * false
        return rows

    def _beam(self, rows: _Rows) -> _Rows:
        """Keeps the best rows. Each further row of a class counts for less, so that the beam stays varied."""
        if len(rows.costs) <= _WIDTH:
            return rows
        shuffled = self._rng.permutation(len(rows.costs))
        order = shuffled[np.argsort(rows.costs[shuffled])]
        _, firsts, sizes = np.unique(rows.costs[order], return_index=True, return_counts=True)
        firsts, sizes = firsts[:_MOST_CLASSES], sizes[:_MOST_CLASSES]
        surprisal = self._suspects.outlook(self._false(rows.take(order[firsts])), self._tested)
        rank_in_class = np.arange(sizes.sum()) - np.repeat(firsts, sizes)
        scores = np.repeat(surprisal, sizes) + np.log1p(rank_in_class)
        best = np.argsort(scores)[:_WIDTH]
        return rows.take(order[best[np.isfinite(scores[best])]])

    def _false(self, rows: _Rows) -> Flags:
        """Marks the false suspects of each row. Those that are still untested count as true."""
        false = np.zeros((len(self._variables), len(rows.costs)), dtype=np.bool_)
        for index, column in self._falsity(self._tested, rows):
            false[index] = column
        return false.T

    def _falsity(self, suspects: list[int], rows: _Rows) -> Iterator[tuple[int, Flags]]:
        """Yields each of these suspects that is false in some row, with the rows in which it is."""
        pool = self._pool
        holds = cache(lambda formula: pool.relations.holds(formula, pool.truth, rows.states, rows.binding))
        for index in suspects:
            formula = self._suspects.formulas[index]
            false = holds(formula.part) if isinstance(formula, Not) else ~holds(formula)
            if false.any():
                yield index, false
