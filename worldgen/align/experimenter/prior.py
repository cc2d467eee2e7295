"""Guesses how likely each suspect is to be a condition, from its form and from the names in it.

The guesses only order the trials. What is learned rests on the outcomes alone.
"""

from collections.abc import Iterable
from functools import cache
from itertools import permutations

from worldgen.align.cases import Table
from worldgen.align.experimenter.names import Position, Sorts, derivation, likeness
from worldgen.align.experimenter.suspects import in_any_order
from worldgen.align.learner import Learner
from worldgen.align.safe import is_blank
from worldgen_planner import Atom
from worldgen_planner.model import EQUALS, Formula, Not, conjuncts, literals

# The odds that a suspect of each form is a condition.
_GIVEN = 10.0  # a part of the first world's precondition
_IN_ANY_ORDER = 1.5  # such a part, or the same with two arguments swapped
_BESIDE_A_RULE = 0.03  # a positive atom of a predicate that the first world's precondition lacks
_POSITIVE = 0.15
_UNARY = 0.08
_INEQUALITY = 0.02
_NEGATIVE = 0.003
_EQUALITY = 0.001

# What multiplies the odds of a positive atom, before its action has worked.
_CONSTANT = 0.3  # for each argument that is a constant
_REPEATED = 0.05  # for each argument that comes twice
_UNUSED = 2.0  # no action that has worked needs the predicate
_UNTRIED = 30.0  # at most, for an atom that was true in few of the refused trials
_FEW_TRIALS = 8

# What the names multiply them by.
_LIKE_THE_SLOT = 4.0  # for each parameter that is named like the predicate, or like its slot
_LIKE_THE_ACTION = 4.0  # the action is named like the predicate, or like an argument
_OTHER_SORT = 0.05  # for each parameter whose name points to another sort of object
_SHARED = 8.0  # another action needs the same atom, under the same parameter names
_DERIVED = 20.0  # one parameter is named as the predicate of another
_MOST = 40.0  # for all that the parameters' names can say


class Prior:
    """The guesses that the learner's present rules support. `atoms` lists all that can be true."""

    def __init__(self, learner: Learner, atoms: Iterable[Atom]) -> None:
        self._predicates = learner.domain.predicates
        self._sorts = Sorts(learner, atoms)
        self._conditions: set[Atom] = set()
        for name, table in learner.tables.items():
            if table.worked:
                precondition = learner.domain.actions[name].precondition
                self._conditions.update(atom for atom, positive in literals(precondition) if positive)
        self.worked = len(learner.tables) - len(learner.unexercised())  # the number of actions that have
        self._used = {atom.name for atom in self._conditions}
        self._by_names = cache(self._factor_from_names)

    def odds(self, table: Table, suspects: list[Formula], doubt: float = 0) -> list[float]:
        """Returns the odds that each suspect is a condition. With a `doubt` of 1, names count for nothing."""
        rule, odds = table.action.precondition, []
        given, predicates = set(conjuncts(rule)), {atom.name for atom, _ in literals(rule)}
        reordered = in_any_order(table)
        for suspect in suspects:
            if suspect in given:
                odds.append(_GIVEN)
            elif suspect in reordered:
                odds.append(_IN_ANY_ORDER)
            elif not isinstance(suspect, Atom) or suspect.name == EQUALS:
                odds.append(_odds_by_form(suspect))
            elif not is_blank(table.action):
                odds.append(_POSITIVE if suspect.name in predicates else _BESIDE_A_RULE)
            else:
                odds.append(_POSITIVE if table.worked else self._first_guess(table, suspect, doubt))
        return odds

    def _first_guess(self, table: Table, atom: Atom, doubt: float) -> float:
        """Returns the odds of a positive atom for a blank action that has never worked."""
        odds = _UNARY if len(atom.args) < 2 else _POSITIVE
        odds *= _REPEATED ** (len(atom.args) - len(set(atom.args)))
        odds *= _CONSTANT ** sum(arg[0] != "?" for arg in atom.args)
        if atom.name not in self._used:
            odds *= _UNUSED
        refusals, tried = len(table.cases), table.truth(atom).true.bit_count()
        odds *= min((refusals + _FEW_TRIALS) / (tried + _FEW_TRIALS), _UNTRIED)
        alike = max(likeness(table.action.name, word) for word in (atom.name, *atom.args))
        return float(odds * (self._by_names(atom) * _LIKE_THE_ACTION**alike) ** (1 - doubt))

    def _factor_from_names(self, atom: Atom) -> float:
        factor = _SHARED if atom.args and atom in self._conditions else 1.0
        slots = self._predicates[atom.name]
        for place, arg in enumerate(atom.args):
            if arg[0] == "?":
                alike = likeness(arg, slots[place].name)
                if place == len(slots) - 1:
                    alike = max(alike, likeness(arg, atom.name))
                factor *= _LIKE_THE_SLOT**alike
                factor *= _OTHER_SORT ** self._sorts.mismatch(arg, Position(atom.name, place))
        for arg, other in permutations(atom.args, 2):
            factor *= _DERIVED ** derivation(arg, other, atom.name)
        return min(factor, _MOST)


def _odds_by_form(suspect: Formula) -> float:
    """Returns the odds of a suspect that is no positive atom of a predicate."""
    if isinstance(suspect, Not):
        is_inequality = isinstance(suspect.part, Atom) and suspect.part.name == EQUALS
        return _INEQUALITY if is_inequality else _NEGATIVE
    return _EQUALITY if isinstance(suspect, Atom) else _POSITIVE
