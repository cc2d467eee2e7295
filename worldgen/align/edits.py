"""Undoes the slips of someone who writes a formula: a literal too many, the wrong sign, arguments swapped."""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations

from worldgen.align.cases import Cases, Table
from worldgen.align.options import LIKELY_EDIT, REMOVAL, UNLIKELY_EDIT
from worldgen_planner import Atom
from worldgen_planner.model import (
    EQUALS,
    TRUE,
    Action,
    Comparison,
    Expression,
    Formula,
    Junction,
    Not,
    Number,
    Operation,
    Quantified,
)


def formula_edits(
    formula: Formula, edit: Callable[[Comparison], Iterable[tuple[Formula, int]]]
) -> Iterator[tuple[Formula, int]]:
    """The formula with one literal, at any depth, dropped, negated or with two arguments swapped.

    Each comes with its cost. Dropping the only literal gives TRUE. An edit may be ill-typed.
    `edit` gives the edits of a comparison.
    """
    if isinstance(formula, Atom):
        yield TRUE, REMOVAL
        yield Not(formula), UNLIKELY_EDIT
        for swapped in argument_swaps(formula):
            yield swapped, LIKELY_EDIT
    elif isinstance(formula, Comparison):
        yield TRUE, REMOVAL
        yield from edit(formula)
    elif isinstance(formula, Not) and isinstance(formula.part, Atom):
        yield TRUE, REMOVAL
        yield formula.part, LIKELY_EDIT
        for swapped in argument_swaps(formula.part):
            yield Not(swapped), UNLIKELY_EDIT
    elif isinstance(formula, Not):
        for edited, cost in formula_edits(formula.part, edit):
            yield Not(edited), cost
    elif isinstance(formula, Quantified):
        for edited, cost in formula_edits(formula.body, edit):
            yield formula._replace(body=edited), cost
    else:
        for index, part in enumerate(formula.parts):
            for edited, cost in formula_edits(part, edit):
                yield _with_part(formula, index, edited), cost


def leaf_edits(table: Table, action: Action, expression: Expression) -> Iterator[Expression]:
    """The expression with one function replaced, or one constant dropped or taken from the updates."""
    if isinstance(expression, Atom):
        # A number that the player never saw would contradict no success, and so would explain any refusal.
        seen = _with_a_value(table, expression) & table.worked
        others = [
            term for term in table.terms if term != expression and not seen & ~_with_a_value(table, term)
        ]
        yield from sorted(
            others, key=lambda term: (term.name != expression.name, term.args != expression.args)
        )
    elif isinstance(expression, Operation):
        op, parts = expression
        if len(parts) == 2 and isinstance(parts[1], Number):
            yield parts[0]
        for index, part in enumerate(parts):
            for new in _amount_parts(action) if isinstance(part, Number) else leaf_edits(table, action, part):
                yield Operation(op, (*parts[:index], new, *parts[index + 1 :]))
    else:
        yield from (update.amount for update in action.updates if isinstance(update.amount, Number))


def _with_a_value(table: Table, term: Atom) -> Cases:
    return table.truth(Comparison("=", term, term)).true


def _amount_parts(action: Action) -> list[Number]:
    return [number for update in action.updates for number in _numbers_in(update.amount)]


def _numbers_in(expression: Expression) -> list[Number]:
    if isinstance(expression, Operation):
        return [number for part in expression.parts for number in _numbers_in(part)]
    return [] if isinstance(expression, Atom) else [expression]


def argument_swaps(atom: Atom) -> Iterator[Atom]:
    """The atom with each pair of its arguments exchanged."""
    if atom.name != EQUALS:
        for left, right in combinations(dict.fromkeys(atom.args), 2):
            yield atom.bind({left: right, right: left})


def _with_part(junction: Junction, index: int, part: Formula) -> Formula:
    """The junction with another part at the index, or with none there if `part` is TRUE."""
    parts = list(junction.parts)
    if part == TRUE:
        del parts[index]
    else:
        parts[index] = part
    return parts[0] if len(parts) == 1 else junction._replace(parts=tuple(parts))
