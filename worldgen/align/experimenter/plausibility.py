"""Judges how much a step looks like one that an action was written for, before the action has ever worked.

With no success to go by, thousands of steps are about as likely to work. This prefers those for which the
true atoms look like a precondition: they use several predicates, and tie every parameter to another.
"""

import numpy as np

from worldgen.align.experimenter.relations import Flags, Scores
from worldgen_planner import Atom
from worldgen_planner.model import EQUALS, Action, Formula, Not, free_variables

_UNCONSTRAINED = 0.03  # the chance that no condition mentions a parameter
_UNRELATED = 0.15  # the chance that no condition relates a parameter to another
_ALIASING = 1.0  # the cost of giving one object to two parameters, which makes many atoms true for nothing
_VARIETY = 1.0  # the worth of one more predicate with true atoms
_SAT = 3.0
_REST = 0.5
_HIGH = 0.5
_KAPPA = 10.0  # a precondition holds most of the atoms that are true of its steps, not just a few of them


class Plausibility:
    """Gives the suspects of a blank action their weights, and its steps their costs."""

    def __init__(self, action: Action, suspects: list[Formula], odds: Scores) -> None:
        predicates = np.array([_predicate(suspect) for suspect in suspects], dtype=np.str_)
        positive = predicates != ""
        aliasing = _ALIASING * np.array([_is_distinctness(suspect) for suspect in suspects])
        self.costs: Scores = np.log1p(odds) + aliasing
        self.weights: Scores = np.log1p(np.where(positive, _KAPPA * odds, odds))
        self._other_costs = np.where(positive, _REST * np.log1p(odds) * (odds > _HIGH), self.costs)
        members = predicates[:, None] == np.unique(predicates[positive])
        self._by_predicate = (members * odds[:, None]).astype(np.float32)
        variables = [free_variables(suspect) for suspect in suspects]
        relating = np.array([len(names) > 1 for names in variables], dtype=np.bool_)
        groups, exceptions = [], []  # one suspect of each group is usually a condition
        for parameter in action.parameters:
            mentions = positive & np.array([parameter.name in names for names in variables], dtype=np.bool_)
            groups += [mentions, mentions & relating]
            exceptions += [_UNCONSTRAINED, _UNRELATED]
        members = np.reshape(groups, (len(groups), len(suspects))).T
        self._groups = (members * self.weights[:, None]).astype(np.float32)
        self._exceptions = np.array(exceptions)

    def cost(self, false: Flags) -> Scores:
        """Returns a cost for each row of false suspects, on the scale of minus the log of a chance."""
        true = (~false).astype(np.float32)
        variety = np.log1p(_SAT * (true @ self._by_predicate)).sum(axis=1)
        met = -np.expm1(-(true @ self._groups))
        loose_ends = -np.log(met + self._exceptions * (1 - met)).sum(axis=1)
        return np.asarray(false @ self._other_costs + loose_ends - _VARIETY * variety)


def _predicate(suspect: Formula) -> str:
    """Returns the predicate of a positive atom, and nothing for any other formula."""
    return suspect.name if isinstance(suspect, Atom) and suspect.name != EQUALS else ""


def _is_distinctness(suspect: Formula) -> bool:
    """Says whether the formula is an inequality between two parameters."""
    atom = suspect.part if isinstance(suspect, Not) else None
    return isinstance(atom, Atom) and atom.name == EQUALS and len(free_variables(atom)) == 2
