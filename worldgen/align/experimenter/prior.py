"""Guesses how likely each suspect is to be a condition, from its form and from the names in it.

The guesses only order the trials. What is learned rests on the outcomes alone.
"""

import re
from collections import defaultdict
from functools import cache

from worldgen.align.cases import Table, indices
from worldgen.align.learner import Learner
from worldgen.align.safe import is_blank
from worldgen_planner import Atom
from worldgen_planner.model import EQUALS, Formula, Not, conjuncts

# The odds that a suspect of each form is a condition.
_GIVEN = 10.0  # a part of the first world's precondition
_SHARED = 2.0  # an atom that another action needs, under the same parameter names
_POSITIVE = 0.15
_NEGATIVE = 0.003
_INEQUALITY = 0.02
_EQUALITY = 0.001
_BESIDE_A_RULE = 0.03  # a positive atom that the first world's precondition lacks

# What multiplies the odds of a positive atom, for each argument to which it applies.
_CONSTANT = 0.3
_REPEATED = 0.05
_LIKE_THE_SLOT = 4.0  # the parameter is named like the predicate, or like the predicate's own parameter
_KNOWN_SLOT = 2.0  # objects that a parameter of this name has stood for do occur in this slot
_FOREIGN_SLOT = 0.1  # they do not

_Slot = tuple[str, int]  # a predicate, and the place of an argument


class Prior:
    """The guesses that the learner's present rules and successes support."""

    def __init__(self, learner: Learner) -> None:
        self._predicates = learner.domain.predicates
        self._conditions: set[Formula] = set()
        self._slots: dict[str, set[_Slot]] = defaultdict(set)  # by parameter name
        for name, table in learner.tables.items():
            if table.worked:
                self._conditions.update(conjuncts(learner.domain.actions[name].precondition))
                self._note_slots(table)

    def odds(self, table: Table, suspect: Formula) -> float:
        """Returns the odds that the suspect is a condition of the table's action."""
        if suspect in conjuncts(table.action.precondition):
            return _GIVEN
        if isinstance(suspect, Not):
            is_inequality = isinstance(suspect.part, Atom) and suspect.part.name == EQUALS
            return _INEQUALITY if is_inequality else _NEGATIVE
        if not isinstance(suspect, Atom):
            return _POSITIVE
        if suspect.name == EQUALS:
            return _EQUALITY
        if not is_blank(table.action):
            return _BESIDE_A_RULE
        if table.worked:
            return _POSITIVE
        if suspect in self._conditions and suspect.args:
            return _SHARED
        odds = _POSITIVE * _REPEATED ** (len(suspect.args) - len(set(suspect.args)))
        for place, arg in enumerate(suspect.args):
            odds *= self._fit(arg, (suspect.name, place)) if arg[0] == "?" else _CONSTANT
        return min(odds, _SHARED)

    def _fit(self, parameter: str, slot: _Slot) -> float:
        """Returns the factor by which the parameter's name speaks for or against its filling the slot."""
        predicate, place = slot
        variables = self._predicates[predicate]
        likeness = _likeness(parameter, variables[place].name)
        if place == len(variables) - 1:
            likeness = max(likeness, _likeness(parameter, predicate))
        factor = _LIKE_THE_SLOT**likeness
        closest = max((_likeness(parameter, name) for name in self._slots), default=0.0)
        namesakes = [name for name in self._slots if _likeness(parameter, name) == closest]
        is_known = any(slot in self._slots[name] for name in namesakes)
        return float(factor * (_KNOWN_SLOT if is_known else _FOREIGN_SLOT) ** closest)

    def _note_slots(self, table: Table) -> None:
        """Notes the slots that the arguments of the first success, and objects of their sort, have filled."""
        case = table.cases[next(indices(table.worked))]
        filled: dict[str, set[_Slot]] = defaultdict(set)
        for atom in case.state | (case.after or frozenset()):
            for place, arg in enumerate(atom.args):
                filled[arg].add((atom.name, place))
        for parameter, arg in table.binding(case).items():
            own = filled.get(arg, set())
            for slots in filled.values():
                if 2 * len(slots & own) >= min(len(slots), len(own)):
                    self._slots[parameter] |= slots


@cache
def _likeness(one: str, other: str) -> float:
    """Returns how alike two names are, from 0 to 1."""
    if one == other:
        return 1.0
    short, long = sorted((re.sub(r"[^a-z]", "", name) for name in (one, other)), key=len)
    if not short:
        return 0.0
    if short == long:
        return 0.9
    if len(short) >= 3 and short in long:
        return 0.5
    return 0.4 if long.startswith(short) else 0.0
