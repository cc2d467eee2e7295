"""Single faults in the numbers of an action: in what it compares, and in what it updates."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations

from worldgen_planner.arithmetic import as_number, millionths
from worldgen_planner.model import (
    TOTAL_COST,
    TRUE,
    Action,
    Atom,
    Comparison,
    Domain,
    Expression,
    Formula,
    Junction,
    Not,
    Operation,
    Quantified,
    Update,
    all_of,
)

_STRICTNESS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_OPPOSITE = {
    "increase": "decrease",
    "decrease": "increase",
    "scale-up": "scale-down",
    "scale-down": "scale-up",
}

_Edit = Callable[[Comparison], Iterator[tuple[str, Formula]]]


def numeric_faults(domain: Domain, action: Action, chance: random.Random) -> Iterator[tuple[str, Action]]:
    """Yields each kind of fault, with what it makes of the action."""
    others = list(_some_terms(domain, action, chance))
    edit = partial(_comparison_edits, others, chance)
    for kind, precondition in _within(action.precondition, edit):
        yield kind, action._replace(precondition=precondition)
    for term in others:
        added = Comparison(chance.choice(["<=", ">="]), term, chance.choice([1, 2, 3, 5, 10, 20, 50]))
        yield "comparison added", action._replace(precondition=all_of(action.precondition, added))
    for index, effect in enumerate(action.effects):
        for kind, condition in _within(effect.condition, edit):
            effects = (
                *action.effects[:index],
                effect._replace(condition=condition),
                *action.effects[index + 1 :],
            )
            yield kind, action._replace(effects=effects)
    for index, update in enumerate(action.updates):
        before, after = action.updates[:index], action.updates[index + 1 :]
        yield "update dropped", action._replace(updates=before + after)
        for kind, new in _update_edits(update, others, chance):
            yield kind, action._replace(updates=(*before, new, *after))
        for kind, condition in _within(update.condition, edit):
            yield kind, action._replace(updates=(*before, update._replace(condition=condition), *after))


def _within(formula: Formula, edit: _Edit) -> Iterator[tuple[str, Formula]]:
    """Edits each comparison, at any depth."""
    if isinstance(formula, Comparison):
        yield from edit(formula)
    elif isinstance(formula, Not):
        yield from ((kind, new if new == TRUE else Not(new)) for kind, new in _within(formula.part, edit))
    elif isinstance(formula, Quantified):
        yield from ((kind, formula._replace(body=new)) for kind, new in _within(formula.body, edit))
    elif isinstance(formula, Junction):
        for index, part in enumerate(formula.parts):
            for kind, new in _within(part, edit):
                kept = (*formula.parts[:index], *[new] * (new != TRUE), *formula.parts[index + 1 :])
                yield kind, formula._replace(parts=kept)


def _comparison_edits(
    others: list[Atom], chance: random.Random, old: Comparison
) -> Iterator[tuple[str, Formula]]:
    yield "comparison dropped", TRUE
    yield "threshold changed", old._replace(right=_shifted(old.right, chance))
    if old.op in _STRICTNESS:
        yield "strictness changed", old._replace(op=_STRICTNESS[old.op])
    unlike = [op for op in ("<=", "=", ">=") if op[0] != old.op[0]]
    yield "operator changed", old._replace(op=chance.choice(unlike))
    yield from ((kind, old._replace(left=new)) for kind, new in _term_edits(old.left, others))
    yield from ((kind, old._replace(right=new)) for kind, new in _term_edits(old.right, others))


def _update_edits(old: Update, others: list[Atom], chance: random.Random) -> Iterator[tuple[str, Update]]:
    yield "amount changed", old._replace(amount=_shifted(old.amount, chance))
    if old.op in _OPPOSITE:
        yield "direction swapped", old._replace(op=_OPPOSITE[old.op])
    yield from ((kind, old._replace(target=new)) for kind, new in _term_edits(old.target, others))
    yield from ((kind, old._replace(amount=new)) for kind, new in _term_edits(old.amount, others))


def _shifted(expression: Expression, chance: random.Random) -> Expression:
    shift = chance.choice([-5, -2, -1, 1, 2, 5])
    if isinstance(expression, Atom | Operation):
        return Operation("+" if shift > 0 else "-", (expression, abs(shift)))
    return as_number(millionths(expression) + millionths(shift))


def _term_edits(expression: Expression, others: list[Atom]) -> Iterator[tuple[str, Expression]]:
    if isinstance(expression, Operation):
        parts = expression.parts
        for index, part in enumerate(parts):
            for kind, new in _term_edits(part, others):
                yield kind, expression._replace(parts=(*parts[:index], new, *parts[index + 1 :]))
    elif isinstance(expression, Atom):
        for other in others:
            if other != expression:
                yield "wrong argument" if other.name == expression.name else "wrong function", other
        for left, right in combinations(dict.fromkeys(expression.args), 2):
            yield "wrong argument", expression.bind({left: right, right: left})


def _some_terms(domain: Domain, action: Action, chance: random.Random) -> Iterator[Atom]:
    """One well-typed term of each function, over the action's parameters and the constants."""
    names = {**domain.constants, **dict(action.parameters)}
    for function, parameters in domain.functions.items():
        fitting = [
            [name for name, types in names.items() if domain.supertypes(*types) & set(parameter.types)]
            for parameter in parameters
        ]
        if all(fitting) and function != TOTAL_COST.name:
            yield Atom(function, tuple(map(chance.choice, fitting)))
