"""Says why a comparison can never hold: how far its numbers get, and what keeps them from going further."""

import math
from collections.abc import Iterator

from worldgen_planner.model import Atom, Comparison, Formula, comparisons, free_variables, substitute
from worldgen_planner.numeric import terms_read
from worldgen_planner.relaxed import Relaxed, full_condition
from worldgen_planner.writer import write_expression, write_formula, write_number

_MOST_STEPS_BACK = 3
_RAISING, _LOWERING = ("increase", "scale-up", "assign"), ("decrease", "scale-down", "assign")


def why_short(relaxed: Relaxed, condition: Formula, earlier: tuple[Formula, ...] = ()) -> str:
    """Nothing if the condition has no numbers that are bounded."""
    terms = [term for term in dict.fromkeys(terms_read(condition)) if not free_variables(term)]
    ranges = " and ".join(filter(None, (_range(relaxed, term) for term in terms)))
    if any(relaxed.divides_by_zero(side) for one in comparisons(condition) for side in (one.left, one.right)):
        ranges = f"{ranges}, so it divides by zero" if ranges else "it divides by zero"
    if not ranges or free_variables(condition) or len(earlier) == _MOST_STEPS_BACK:
        return ranges
    for term in terms:
        for name, need in _blocked_changes(relaxed, condition, term):
            if need not in (*earlier, condition):
                further = why_short(relaxed, need, (*earlier, condition))
                cause = f"{ranges}; {name} would change {term}, but would need {write_need(need)}"
                return f"{cause}, and {further}" if further else cause
    return ranges


def write_need(need: Formula) -> str:
    if isinstance(need, Comparison) and need.left == need.right:
        return f"a value for {write_expression(need.left)}"
    return write_formula(need)


def _blocked_changes(relaxed: Relaxed, condition: Formula, term: Atom) -> Iterator[tuple[str, Formula]]:
    """Yields each action that would move the term the right way but never can, with what it lacks."""
    helpful: tuple[str, ...] = ("assign",)
    if term in relaxed.intervals:
        low, high = relaxed.intervals[term]
        helpful = _RAISING * relaxed.would_help(condition, term, (low, math.inf))
        helpful += _LOWERING * relaxed.would_help(condition, term, (-math.inf, high))
    for action in relaxed.domain.actions.values():
        for update in action.updates:
            variables = (*action.parameters, *update.variables)
            if (
                update.op in helpful
                and (binding := relaxed.unify(update.target, variables, term)) is not None
            ):
                free = [variable for variable in variables if variable.name not in binding]
                if need := relaxed.first_blocked(
                    free, substitute(full_condition(action, update.condition), binding)
                ):
                    yield action.name, need


def _range(relaxed: Relaxed, term: Atom) -> str:
    if term not in relaxed.intervals:
        return f"{term} never has a value"
    low, high = relaxed.intervals[term]
    if low == high:
        verb = "stays at" if term.name in relaxed.domain.changing_functions() else "is"
        return f"{term} {verb} {write_number(low)}"
    ends = [
        f"{side} {write_number(end)}" for side, end in (("below", low), ("above", high)) if math.isfinite(end)
    ]
    return f"{term} is never {' or '.join(ends)}" if ends else ""
