"""The changes to an action's precondition that are worth weighing, given its cases."""

import heapq
from collections.abc import Iterator
from functools import partial
from itertools import combinations
from typing import NamedTuple

from worldgen.align.cases import Cases, Table
from worldgen.align.comparison_options import conjunct_edits, inner_edits, new_comparisons
from worldgen.align.edits import formula_edits
from worldgen.align.options import (
    ADDITION,
    COMPOUND,
    Option,
    candidate_literals,
    could_be_noise,
    prior_cost,
)
from worldgen.align.validity import is_valid_condition
from worldgen_planner import Atom
from worldgen_planner.model import TRUE, Action, Comparison, Formula, Junction, conjuncts, free_variables

_MOST_LITERALS_PAIRED = 120
_MOST_DISJUNCTIONS = 60
_DOUBTFUL_DISJUNCTION = 3  # added to its cost for each reason to doubt it


class _Candidate(NamedTuple):
    """An option whose part is a condition."""

    condition: Formula
    cost: int
    replaces: Formula | None = None


def condition_options(table: Table, action: Action) -> list[Option]:
    """New literals, comparisons and disjunctions, and edits of the present conditions, cheapest first."""
    literals = candidate_literals(table, action)
    candidates = [
        *(_Candidate(literal, ADDITION + prior_cost(table, action, literal)) for literal in literals),
        *_replacements(table, action, literals),
        *_disjunctions(table, action, literals),
    ]
    if table.has_numbers:
        found = new_comparisons(table, action, _refusals_to_explain(table, action))
        candidates += [_Candidate(comparison, cost) for comparison, cost in found]
    present = conjuncts(action.precondition)
    cheapest: dict[object, _Candidate] = {}  # of those that the cases cannot tell apart
    for candidate in sorted(candidates, key=lambda candidate: candidate.cost):
        condition = candidate.condition
        if condition not in present and _could_help(table, candidate):
            behaviour = condition if table.about(condition) else table.truth(condition).false
            cheapest.setdefault((behaviour, candidate.replaces), candidate)
    return [Option(*candidate) for candidate in _undominated(table, list(cheapest.values()))]


def _replacements(table: Table, action: Action, literals: list[Formula]) -> Iterator[_Candidate]:
    """Edits each present condition that may be at fault, and widens each that a step worked without."""
    wrongly_allowed = table.refused & ~table.truth(action.precondition).false
    for part in conjuncts(action.precondition):
        worked_without = table.truth(part).false & table.worked
        if worked_without or (wrongly_allowed and not isinstance(part, Atom)):
            edit = conjunct_edits if isinstance(part, Comparison) else inner_edits
            for edited, cost in formula_edits(part, partial(edit, table, action)):
                if edited != TRUE and is_valid_condition(table, action.parameters, edited):
                    yield _Candidate(edited, cost, part)
        for literal in literals:
            if table.truth(literal).true & worked_without:
                widened = Junction("or", (part, literal))
                yield _Candidate(widened, COMPOUND + prior_cost(table, action, literal), part)


def _disjunctions(table: Table, action: Action, literals: list[Formula]) -> list[_Candidate]:
    """The disjunctions of two literals that explain the most refusals for their cost."""
    to_explain = _refusals_to_explain(table, action)
    false = {literal: table.truth(literal).false for literal in literals}
    prior = {literal: prior_cost(table, action, literal) for literal in literals}
    # A literal that held whenever the action worked is a better condition by itself.
    useful = [one for one in literals if false[one] & to_explain and not _always_held(table, one)]
    useful.sort(key=prior.__getitem__)

    worth: dict[_Candidate, float] = {}
    for left, right in combinations(useful[:_MOST_LITERALS_PAIRED], 2):
        both_false = false[left] & false[right]
        explained, conflicts = (both_false & to_explain).bit_count(), both_false & table.worked
        if explained > 1 and could_be_noise(table, conflicts):
            either = Junction("or", (right, left))
            cost = COMPOUND + prior[left] + prior[right]
            if free_variables(left) != free_variables(right):  # it is about two different things
                cost += _DOUBTFUL_DISJUNCTION
            if table.worked & ~table.truth(either).true:  # it is not known to have held each time
                cost += _DOUBTFUL_DISJUNCTION
            worth[_Candidate(either, cost)] = (explained - conflicts.bit_count()) / cost
    return heapq.nlargest(_MOST_DISJUNCTIONS, worth, key=worth.__getitem__)


def _refusals_to_explain(table: Table, action: Action) -> Cases:
    """Those that the precondition does not foresee; or all, if it is too strict and may lose a part."""
    unmet = table.truth(action.precondition).false
    return table.refused if unmet & table.worked else table.refused & ~unmet


def _always_held(table: Table, literal: Formula) -> bool:
    """Whether the action has worked, and the literal was known to be true each time."""
    return bool(table.worked) and not table.worked & ~table.truth(literal).true


def _could_help(table: Table, candidate: _Candidate) -> bool:
    """Whether it could explain some case, while it contradicts few of the steps that worked."""
    true, false = table.truth(candidate.condition)
    if table.about(candidate.condition):  # where its value is unknown, the repair may take it to be false
        return could_be_noise(table, table.worked & ~true)
    explains = candidate.replaces is not None or bool(false & table.refused)
    return explains and could_be_noise(table, table.worked & false)


def _undominated(table: Table, cheapest_first: list[_Candidate]) -> Iterator[_Candidate]:
    """Leaves out each new condition that explains no more, and contradicts no less, than a cheaper one."""
    cheaper: list[Cases] = []  # for each new condition so far, the cases in which it is false
    for candidate in cheapest_first:
        false = table.truth(candidate.condition).false
        if candidate.replaces is not None or table.about(candidate.condition):
            yield candidate
        elif all(_has_an_advantage(table, false, other) for other in cheaper):
            cheaper.append(false)
            yield candidate


def _has_an_advantage(table: Table, false: Cases, other_false: Cases) -> bool:
    """Compares two conditions, each given by the cases in which it is false."""
    explains_more = table.refused & false & ~other_false
    contradicts_less = table.worked & other_false & ~false
    return bool(explains_more or contradicts_less)
