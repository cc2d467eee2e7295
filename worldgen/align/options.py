"""The options of a repair: each is one change to an action, with a cost that says how large it is.

`condition_options` and `effect_options` list them, and `repair` chooses among them.
"""

from typing import NamedTuple, TypeAlias

from worldgen.align.cases import Cases, Table
from worldgen.align.validity import is_valid_condition
from worldgen_planner.model import Action, Effect, Formula, Not, literals

# A change that costs less than UNEXPLAINED needs one case to speak for it. A dearer one needs two.
UNEXPLAINED = 100  # for each case that the repaired action still mispredicts
LIKELY_EDIT = 54  # less than a removal: a literal with its arguments swapped is likelier wrong than needless
REMOVAL = 60
UNLIKELY_EDIT = 65
ADDITION = 70
COMPOUND = 110  # a new disjunction or conditional effect

# The terms of `prior_cost`.
_PER_CONSTANT = 12
_NOT_UNDONE = 4
_NEGATIVE = 2
_KIND_LEVEL = 1

# Records may be wrong, so an option may contradict a few of the steps that worked.
_TOLERATED_CONFLICTS = 2
_ALWAYS_TOLERATED_ONE_IN = 10
_AT_MOST_ONE_IN = 6

Part: TypeAlias = Formula | Effect  # of an action: a conjunct of its precondition, or one of its effects


class Option(NamedTuple):
    """Adds `part` to the action, or puts it in the place of `replaces`."""

    part: Part
    cost: int
    replaces: Part | None = None


def candidate_literals(table: Table, action: Action) -> list[Formula]:
    """The literals that a new condition can be made of."""
    atoms = [atom for atom in table.atoms() if is_valid_condition(table, action.parameters, atom)]
    return [literal for atom in atoms for literal in (atom, Not(atom))]


def negated(formula: Formula) -> Formula:
    """The opposite of the formula, without a double negation."""
    return formula.part if isinstance(formula, Not) else Not(formula)


def prior_cost(table: Table, action: Action, literal: Formula) -> int:
    """A small extra cost that breaks ties between literals that fit the cases alike.

    It is 0 for the commonest sort of precondition: a fact about the parameters that the action deletes.
    """
    ((atom, positive),) = literals(literal)
    cost = _PER_CONSTANT * sum(not arg.startswith("?") for arg in atom.args)
    if not any(effect.atom == atom and effect.value != positive for effect in action.effects):
        cost += _NOT_UNDONE
    if not positive:
        cost += _NEGATIVE
    if atom.name in table.vocabulary.kind_level:
        cost += _KIND_LEVEL
    return cost


def could_be_noise(table: Table, conflicts: Cases) -> bool:
    """Whether the steps that contradict an option are few enough to be wrong records."""
    worked = table.worked.bit_count()
    tolerated = max(_TOLERATED_CONFLICTS, worked // _ALWAYS_TOLERATED_ONE_IN)
    return conflicts.bit_count() <= min(tolerated, worked // _AT_MOST_ONE_IN)
