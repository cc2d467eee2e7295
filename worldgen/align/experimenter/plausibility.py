"""Judges how much a step looks like one that an action was written for, before the action has ever worked.

With no success to go by, thousands of steps are about as likely to work. This prefers those for which the
true atoms look like a precondition: they use several predicates, and tie every parameter to another.
"""

import numpy as np
from numpy.typing import ArrayLike

from worldgen.align.experimenter.relations import Flags, Floats
from worldgen_planner import Atom
from worldgen_planner.model import EQUALS, Action, Formula, Not, free_variables

_UNCONSTRAINED = 0.03  # the chance that no condition mentions a parameter
_UNRELATED = 0.15  # the chance that no condition relates a parameter to another
_ALIASING = 1.0  # the cost of giving one object to two parameters, which makes many atoms true for nothing
_SATURATION = 3.0  # the higher it is, the less a second true atom of a predicate adds to the first
_LIKELY = 0.5  # an atom with higher odds than this is missed when it is false, whatever else is true
_MISSED = 0.5  # the share of its weight that it then costs
_THOROUGHNESS = 10.0  # a precondition has most of the atoms that are true of its steps, not just a few


class Plausibility:
    """Gives the suspects of a blank action their weights, and its steps their costs."""

    def __init__(self, action: Action, suspects: list[Formula], odds: Floats) -> None:
        predicates = np.array([_predicate(suspect) for suspect in suspects], dtype=np.str_)
        positive = predicates != ""
        aliasing = _ALIASING * np.array([_is_distinctness(suspect) for suspect in suspects])
        self.costs: Floats = np.log1p(odds) + aliasing  # a quick stand-in for `cost`, summed over the false
        self.weights: Floats = np.log1p(np.where(positive, _THOROUGHNESS * odds, odds))  # within a clause
        self._if_false = self.costs * np.where(positive, _MISSED * (odds > _LIKELY), 1)
        by_predicate = predicates[:, None] == np.unique(predicates[positive])
        self._odds_by_predicate = (by_predicate * odds[:, None]).astype(np.float32)

        variables = [free_variables(suspect) for suspect in suspects]
        relating = np.array([len(names) > 1 for names in variables], dtype=np.bool_)
        groups, exceptions = [], []  # one suspect of each group is a condition, but for the exceptions
        for parameter in action.parameters:
            mentions = positive & np.array([parameter.name in names for names in variables], dtype=np.bool_)
            groups += [mentions, mentions & relating]
            exceptions += [_UNCONSTRAINED, _UNRELATED]
        by_group = np.reshape(groups, (len(groups), len(suspects))).T
        self._weights_by_group = (by_group * self.weights[:, None]).astype(np.float32)
        self._exceptions = np.array(exceptions)

    def cost(self, false: Flags) -> Floats:
        """Returns a cost for each row of false suspects, on the scale of minus the log of a chance."""
        true = (~false).astype(np.float32)
        variety = np.log1p(_SATURATION * (true @ self._odds_by_predicate)).sum(axis=1)
        met = chance_of_any(true @ self._weights_by_group)
        loose_ends = -np.log(met + self._exceptions * (1 - met)).sum(axis=1)
        return np.asarray(false @ self._if_false + loose_ends - variety)


def chance_of_any(summed_weights: ArrayLike) -> Floats:
    """Returns the chance that at least one of some suspects is a condition, from the sum of their weights."""
    return np.asarray(-np.expm1(np.negative(summed_weights)))


def _predicate(suspect: Formula) -> str:
    """Returns the predicate of a positive atom, and nothing for any other formula."""
    return suspect.name if isinstance(suspect, Atom) and suspect.name != EQUALS else ""


def _is_distinctness(suspect: Formula) -> bool:
    """Says whether the formula is an inequality between two parameters."""
    atom = suspect.part if isinstance(suspect, Not) else None
    return isinstance(atom, Atom) and atom.name == EQUALS and len(free_variables(atom)) == 2
