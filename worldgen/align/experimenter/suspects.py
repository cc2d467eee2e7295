"""What may still be a condition of an action, and how likely a step is to work.

The suspects are the formulas that held whenever the action worked. A refusal gives a clause: at least one of
the suspects that were false is a condition. A step is described by the suspects that are false for it.
"""

from collections.abc import Container, Iterator

import numpy as np

from worldgen.align.cases import Cases, Table, indices
from worldgen.align.edits import argument_swaps
from worldgen.align.experimenter.plausibility import Plausibility, chance_of_any
from worldgen.align.experimenter.relations import Flags, Floats
from worldgen.align.safe import always_held, is_blank, lifted_effects
from worldgen_planner import Atom
from worldgen_planner.model import TRUE, Action, Formula, Junction, Not, Quantified, all_of, conjuncts

# Clauses overlap, so their joint effect lies between that of the strongest and the sum of all.
_INDEPENDENCE = 0.05


def suspects_of(table: Table, rule: Action) -> list[Formula]:
    """Returns the literals, parts of the rule and untried situations that no success has ruled out."""
    formulas = [*conjuncts(rule.precondition), *conjuncts(table.action.precondition), *always_held(table)]
    formulas += [Not(situation) for situation in _situations(rule)]
    formulas += in_any_order(table)
    if is_blank(table.action):
        formulas += lifted_effects(table)[1]
    return [formula for formula in dict.fromkeys(formulas) if not table.truth(formula).false & table.worked]


def in_any_order(table: Table) -> list[Formula]:
    """Returns each atom of a given rule that has never worked, as "it holds, or does with arguments swapped".

    A trial that breaks the rule then breaks it as its author may have meant it, before it tries other ways.
    """
    if table.worked or is_blank(table.action):
        return []
    possible = set(table.possible_atoms())
    atoms = [part for part in conjuncts(table.action.precondition) if isinstance(part, Atom)]
    orders = [(atom, *(other for other in argument_swaps(atom) if other in possible)) for atom in atoms]
    return [Junction("or", ways) for ways in orders if len(ways) > 1]


class Suspects:
    """Takes each suspect to be a condition independently, with the odds that `weigh` gives."""

    def __init__(self, table: Table, formulas: list[Formula]) -> None:
        self.table, self.formulas = table, formulas
        self.costs: Floats = np.zeros(len(formulas))  # what it adds to a step's surprisal if each is false
        self._weights = self.costs  # minus the log of the chance that each is no condition
        self._clauses: Flags = np.zeros((0, len(formulas)), dtype=np.bool_)
        self._plausibility: Plausibility | None = None
        self._covered: Cases = 0
        self.catch_up()

    @property
    def confirmed(self) -> Flags:
        """Marks the suspects that are the only member of a clause."""
        return np.asarray(self._clauses[self._clauses.sum(axis=1) == 1].any(axis=0))

    def weigh(self, odds: list[float]) -> None:
        """Sets the prior odds that each suspect is a condition."""
        self._weights = self.costs = np.log1p(odds)
        if not self.table.worked and is_blank(self.table.action):
            self._plausibility = Plausibility(self.table.action, self.formulas, np.array(odds))
            self.costs, self._weights = self._plausibility.costs, self._plausibility.weights

    def catch_up(self) -> None:
        """Takes in the clauses of the table's new refusals."""
        table = self.table
        if new := table.refused & ~self._covered:
            self._covered |= new
            truths = [table.truth(formula).true for formula in self.formulas]
            for index in indices(new):
                case = 1 << index
                self._add_clause(np.array([not true & case for true in truths], dtype=np.bool_))

    def give_up(self, false: Container[Formula]) -> None:
        """Takes any step for which all these suspects are false to be refused."""
        self._add_clause(np.array([formula in false for formula in self.formulas], dtype=np.bool_))

    def _add_clause(self, clause: Flags) -> None:
        """Keeps only the clauses that contain no other."""
        is_implied = (~(self._clauses & ~clause).any(axis=1)).any()
        if clause.any() and not is_implied:
            weaker = ~(clause & ~self._clauses).any(axis=1)
            self._clauses = np.vstack([self._clauses[~weaker], clause])

    def surprisal(self, false: Flags) -> Floats:
        """Returns about minus the log of each step's chance to work, or infinity where it is ruled out.

        A step works if none of its false suspects is a condition, so that true ones meet every clause.
        """
        result = self._plausibility.cost(false) if self._plausibility else false @ self.costs
        if not len(self._clauses):
            return result
        weights, clauses = self._weights.astype(np.float32), self._clauses.T.astype(np.float32)
        met_before = chance_of_any(weights @ clauses)
        met = chance_of_any((~false * weights) @ clauses)
        with np.errstate(divide="ignore"):
            drops = -np.log(met / met_before)
        joint_drop = (1 - _INDEPENDENCE) * drops.max(axis=1) + _INDEPENDENCE * drops.sum(axis=1)
        return np.asarray(result + joint_drop)

    def outlook(self, false: Flags, tested: list[int]) -> Floats:
        """Returns the surprisal of steps whose arguments are only partly chosen, given the tested suspects.

        Before any success, no refusal rules out such a step, but each that began like it counts against it.
        """
        if self._plausibility is None:
            return self.surprisal(false)
        true = (~false[:, tested]).astype(np.float32)
        alike = (true @ self._clauses[:, tested].T.astype(np.float32) == 0).sum(axis=1)
        return np.asarray(self._plausibility.cost(false) + np.log1p(alike))


def _situations(rule: Action) -> Iterator[Formula]:
    """Yields the situations in which a compound rule should be seen to work.

    They are each way to meet a disjunction, and each conditional effect happening or just failing to.
    """
    for part in conjuncts(rule.precondition):
        ways = part.parts if isinstance(part, Junction) else ()
        for way in ways:
            yield all_of(way, *(Not(other) for other in ways if other != way))
    for effect in rule.effects:
        if effect.variables or effect.condition != TRUE:
            would_show = Not(effect.atom) if effect.value else effect.atom
            parts = conjuncts(effect.condition)
            for missed in (None, *parts):
                body = all_of(would_show, *(Not(part) if part == missed else part for part in parts))
                yield Quantified("exists", effect.variables, body) if effect.variables else body
