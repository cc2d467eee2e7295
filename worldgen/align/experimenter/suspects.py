"""What may still be a condition of an action, and how likely a step is to work.

The suspects are the formulas that held whenever the action worked. A refusal gives a clause: at least one of
the suspects that were false is a condition. A step is described by the suspects that are false for it.
"""

from collections.abc import Iterator

import numpy as np

from worldgen.align.cases import Cases, Table
from worldgen.align.experimenter.relations import Flags, Scores
from worldgen.align.safe import always_held, is_blank, lifted_effects
from worldgen_planner import Atom
from worldgen_planner.model import (
    EQUALS,
    TRUE,
    Action,
    Formula,
    Junction,
    Not,
    Quantified,
    all_of,
    conjuncts,
)

_UNCONSTRAINED = 0.03  # the chance that no condition mentions a parameter


def suspects_of(table: Table, rule: Action) -> list[Formula]:
    """Returns the literals, parts of the rule and untried situations that no success has ruled out."""
    formulas = [*conjuncts(rule.precondition), *conjuncts(table.action.precondition), *always_held(table)]
    formulas += [Not(situation) for situation in _situations(rule)]
    if is_blank(table.action):
        formulas += lifted_effects(table)[1]
    return [formula for formula in dict.fromkeys(formulas) if not table.truth(formula).false & table.worked]


class Suspects:
    """Takes each suspect to be a condition independently, with the prior odds given."""

    def __init__(self, table: Table, formulas: list[Formula], odds: list[float]) -> None:
        self.table, self.formulas = table, formulas
        self.weights: Scores = np.log1p(odds)  # minus the log of the chance that each is no condition
        self._clauses: Flags = np.zeros((0, len(formulas)), dtype=np.bool_)
        self._covered: Cases = 0
        # Until the action has worked, it helps to assume that each parameter is in a positive condition.
        names = [] if table.worked else [parameter.name for parameter in table.action.parameters]
        mentions = [[_mentions(formula, name) for formula in formulas] for name in names]
        self._mentions = np.array(mentions, dtype=np.bool_).reshape(len(names), len(formulas))
        self.catch_up()

    @property
    def confirmed(self) -> Flags:
        """Marks the suspects that are the only member of a clause."""
        return np.asarray(self._clauses[self._clauses.sum(axis=1) == 1].any(axis=0))

    def catch_up(self) -> None:
        """Takes in the clauses of the table's new refusals."""
        table = self.table
        if new := table.refused & ~self._covered:
            self._covered |= new
            count = len(table.cases)
            true = np.array([_flags(table.truth(one).true, count) for one in self.formulas], dtype=np.bool_)
            for clause in ~true.reshape(-1, count).T[_flags(new, count)]:
                self.rule_out(clause)

    def rule_out(self, clause: Flags) -> None:
        """Takes any step for which all these suspects are false to be refused."""
        is_implied = (~(self._clauses & ~clause).any(axis=1)).any()
        if clause.any() and not is_implied:
            weaker = ~(clause & ~self._clauses).any(axis=1)
            self._clauses = np.vstack([self._clauses[~weaker], clause])

    def surprisal(self, false: Flags) -> Scores:
        """Returns minus the log of each step's chance to work, which is infinite where it is ruled out.

        A step works if none of its false suspects is a condition, so that true ones meet every clause.
        """
        weights = self.weights.astype(np.float32)
        true_weights = ~false * weights
        result = (false * weights).sum(axis=1, dtype=np.float64)
        with np.errstate(divide="ignore"):
            if len(self._clauses):
                met = -np.expm1(-(true_weights @ self._clauses.T.astype(np.float32)))
                met_before = -np.expm1(-(self._clauses @ weights))
                result -= np.log(met / met_before).sum(axis=1)
            mentioned = -np.expm1(-(true_weights @ self._mentions.T.astype(np.float32)))
            result -= np.log(mentioned + _UNCONSTRAINED * (1 - mentioned)).sum(axis=1)
        return result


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


def _mentions(formula: Formula, parameter: str) -> bool:
    return isinstance(formula, Atom) and formula.name != EQUALS and parameter in formula.args


def _flags(cases: Cases, count: int) -> Flags:
    packed = np.frombuffer(cases.to_bytes(count // 8 + 1, "little"), dtype=np.uint8)
    return np.unpackbits(packed, count=count, bitorder="little").astype(np.bool_)
