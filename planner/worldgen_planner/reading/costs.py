"""Tells action costs from a `total-cost` that is a numeric fluent like any other.

With action costs, it is never read, and only ever increased outright by constants and unchanging functions.
Such a domain is classical, and stays as fast as one.
"""

from collections.abc import Iterator

from worldgen_planner.model import (
    TOTAL_COST,
    TRUE,
    Action,
    Atom,
    Domain,
    Expression,
    Number,
    Operation,
    terms,
)
from worldgen_planner.numeric import conditions, terms_read


def with_action_costs(domain: Domain) -> Domain:
    """Moves the increases of `total-cost` to each action's `cost`, if that is all they are."""
    if not _has_action_costs(domain):
        return domain
    return domain._replace(
        functions={name: slots for name, slots in domain.functions.items() if name != TOTAL_COST.name},
        actions={name: _priced(action) for name, action in domain.actions.items()},
    )


def _has_action_costs(domain: Domain) -> bool:
    changing = domain.changing_functions() | {TOTAL_COST.name}
    for action in domain.actions.values():
        for op, target, amount, condition, variables in action.updates:
            if target != TOTAL_COST:
                if TOTAL_COST in terms(amount):
                    return False
            elif (op, condition, variables) != ("increase", TRUE, ()) or any(
                isinstance(part, Operation) or (isinstance(part, Atom) and part.name in changing)
                for part in _summands(amount)
            ):
                return False
    return not any(TOTAL_COST in terms_read(condition) for condition in conditions(domain))


def _priced(action: Action) -> Action:
    cost: list[Number | Atom] = []
    for update in action.updates:
        if update.target == TOTAL_COST:
            cost += [part for part in _summands(update.amount) if not isinstance(part, Operation)]
    others = tuple(update for update in action.updates if update.target != TOTAL_COST)
    return action._replace(cost=tuple(cost), updates=others)


def _summands(expression: Expression) -> Iterator[Expression]:
    if isinstance(expression, Operation) and expression.op == "+":
        for part in expression.parts:
            yield from _summands(part)
    else:
        yield expression
