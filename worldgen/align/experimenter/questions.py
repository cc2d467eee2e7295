"""The open questions about the numbers of an action. Each is a condition under which to try the action."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from worldgen.align.cases import Table, indices
from worldgen.align.changes import sole_cause
from worldgen.align.comparison_options import new_comparisons
from worldgen.align.quantities import (
    SIGNS,
    gap,
    known_terms,
    next_values,
    orders_kept,
    values_in,
    when_worked,
)
from worldgen.align.safe import is_blank
from worldgen_planner.arithmetic import LARGEST, SCALE, Millionths, as_number
from worldgen_planner.model import (
    TOTAL_COST,
    TRUE,
    Action,
    Comparison,
    Expression,
    Formula,
    Junction,
    Not,
    all_of,
    comparisons,
    conjuncts,
)

_MOST_HALVINGS = 12  # of the range in which one threshold may lie
_MOST_STRIDES = 4  # in one direction, each of which widens a number's range threefold
_MOST_SHARED = 12  # trials of a question that has many answers
_MOST_ATTEMPTS = 2  # at any other question
_MOST_RIVALS = 4  # of a learned condition
_MOST_SITUATIONS = 3  # in which an action that has never worked is tried with other numbers
_FAR = LARGEST * SCALE


class Question(NamedTuple):
    topic: object  # the trials of one topic are counted together
    most_trials: int
    conditions: Iterable[Formula]  # any one will do, and the first is the best


def tests(table: Table, rule: Action) -> Iterator[Question]:
    """Yields the questions about an action that has worked."""
    parts, given = conjuncts(rule.precondition), conjuncts(table.action.precondition)
    for part in parts:
        rest = all_of(*(other for other in parts if other != part))
        if isinstance(part, Comparison):
            for sign in [SIGNS[part.op]] if part.op in SIGNS else (1, -1):
                yield Question(
                    (part, sign), _MOST_HALVINGS, _given(rest, _near_threshold(table, rule, part, sign))
                )
        if part not in given:
            yield Question(("rivals", part), _MOST_RIVALS, _given(rest, _against_rivals(table, rule, part)))
    for topic, most_trials, conditions in (*_effect_conditions(table, rule), *_new_numbers(table, rule)):
        yield Question(topic, most_trials, _given(rule.precondition, conditions))


def searches(table: Table, rule: Action) -> Iterator[Question]:
    """For an action that has never worked, yields its likeliest situations with new numbers."""
    if not table.truth(rule.precondition).true:
        yield Question("as it is", _MOST_ATTEMPTS, [rule.precondition])
    parts = conjuncts(rule.precondition)
    for part in parts:
        if isinstance(part, Comparison):
            rest = all_of(*(other for other in parts if other != part))
            for sign in (1, -1):
                beyond = _beyond(gap(part), values_in(table, gap(part), table.everything), sign)
                yield Question(("first", part, sign), _MOST_STRIDES, _given(rest, beyond))
    terms = [term for term in table.terms if term != TOTAL_COST]
    for situation in _situations(table, rule):
        tried = table.truth(situation).true
        for term in terms:
            for sign in (1, -1):
                beyond = _beyond(term, values_in(table, term, tried), sign)
                yield Question((situation, term, sign), _MOST_ATTEMPTS, _given(situation, beyond))
        orders = [Comparison(op, *pair) for pair in combinations(terms, 2) for op in "<=>"]
        if new := tuple(order for order in orders if not table.truth(order).true & tried):
            yield Question(situation, _MOST_SHARED, [all_of(situation, Junction("or", new))])


def _near_threshold(table: Table, rule: Action, part: Comparison, sign: int) -> Iterator[Formula]:
    """Tries the threshold itself, which settles a right one, and then halves the range that is open."""
    margin = gap(part)
    if not (worked := [sign * value for value in when_worked(table, margin)]):
        return
    edge = min(worked)
    refused = [sign * value for value in values_in(table, margin, sole_cause(table, rule, part))]
    low = max((value for value in refused if value < edge), default=-_FAR)
    if edge > 0 > low:
        yield _between(margin, sign, -1, min(edge, SCALE + 1))
    if low < -SCALE < edge:
        yield _between(margin, sign, -SCALE - 1, 0)
    if low > -_FAR:
        yield _between(margin, sign, low + (edge - low) // 4, edge - (edge - low) // 4)
    yield _between(margin, sign, low, edge)


def _against_rivals(table: Table, rule: Action, part: Formula) -> Iterator[Formula]:
    """Tells a learned condition from the comparisons that would explain its refusals as well."""
    refusals = sole_cause(table, rule, part)
    own = table.values(gap(part)) if isinstance(part, Comparison) else None
    found = sorted(new_comparisons(table, rule, refusals), key=lambda item: item[1])
    rivals = [one for one in dict(found) if one != part and table.values(gap(one)) != own]
    for first in rivals[:_MOST_RIVALS]:
        cover, left = [], refusals
        for rival in (first, *rivals):
            if left & table.truth(rival).false:
                cover.append(rival)
                left &= ~table.truth(rival).false
        if not left:
            yield all_of(Not(part), *cover)
            yield all_of(part, Not(first))


def _effect_conditions(table: Table, rule: Action) -> Iterator[Question]:
    """Each conditional update should be seen to happen and not to, and each comparison near its threshold."""
    for update in rule.updates:
        if update.condition != TRUE and not update.variables:
            for situation in (update.condition, Not(update.condition)):
                if not table.truth(situation).true & table.worked:
                    yield Question(situation, _MOST_ATTEMPTS, [situation])
    for condition in (*(one.condition for one in rule.effects), *(one.condition for one in rule.updates)):
        for comparison in comparisons(condition):
            values = when_worked(table, gap(comparison))  # none, if it is about the variable of a `forall`
            for sign, least in ((1, -1), (-1, 0)) if values else ():
                edge = min((sign * value for value in values if sign * value > least), default=_FAR)
                closer = [
                    _between(gap(comparison), sign, least, high) for high in (min(edge, SCALE + 1), edge)
                ]
                yield Question((comparison, sign), _MOST_STRIDES, closer)


def _new_numbers(table: Table, rule: Action) -> Iterator[Question]:
    """A condition that the rule lacks shows where a number, or the order of two, is new to the action."""
    terms, changed = known_terms(table), next_values(rule)
    for sign in (-1, 1):
        for term in (term for term in terms if term in changed):
            yield Question((term, sign), _MOST_STRIDES, _beyond(term, when_worked(table, term), sign))
    if orders := tuple(Not(order) for order in orders_kept(table, rule)):
        yield Question("orders", _MOST_SHARED, [Junction("or", orders)])
    for sign in (-1, 1):
        others = (_beyond(term, when_worked(table, term), sign) for term in terms if term not in changed)
        yield Question(sign, _MOST_STRIDES, [Junction("or", way) for way in zip(*others, strict=True)])


def _situations(table: Table, rule: Action) -> list[Formula]:
    """Returns the rule without its comparisons; with no rule, the largest sets of facts tried."""
    if not is_blank(rule):
        return [all_of(*(part for part in conjuncts(rule.precondition) if not any(comparisons(part))))]
    atoms = [atom for atom in table.atoms() if atom.name in table.domain.predicates]
    held = {
        frozenset(atom for atom in atoms if table.truth(atom).true >> index & 1)
        for index in indices(table.everything)
    }
    largest = [sorted(one) for one in held if not any(one < other for other in held)]
    return [all_of(*one) for one in sorted(largest, key=lambda one: (-len(one), one))[:_MOST_SITUATIONS]]


def _given(condition: Formula, others: Iterable[Formula]) -> Iterator[Formula]:
    return (all_of(condition, other) for other in others)


def _beyond(expression: Expression, seen: list[Millionths], sign: int) -> list[Formula]:
    """Returns that the expression is far outside the values seen, and that it is outside at all."""
    if not seen:
        return []
    edge, op = (max(seen), ">") if sign > 0 else (min(seen), "<")
    stride = 2 * max(max(seen) - min(seen), SCALE)
    return [Comparison(op, expression, as_number(bound)) for bound in (edge + sign * stride, edge)]


def _between(expression: Expression, sign: int, low: Millionths, high: Millionths) -> Formula:
    """Says that the expression, times the sign, lies strictly between the two."""
    low, high = sorted((sign * low, sign * high))
    return all_of(Comparison(">", expression, as_number(low)), Comparison("<", expression, as_number(high)))
