"""Questions about the numbers in a task."""

from collections.abc import Iterator

from worldgen_planner.arithmetic import Millionths, amounts_in, millionths
from worldgen_planner.model import (
    TOTAL_COST,
    TOTAL_TIME,
    TRUE,
    Action,
    Atom,
    Comparison,
    Domain,
    Expression,
    Formula,
    Operation,
    Problem,
    Update,
    comparisons,
    terms,
)


def has_numbers(domain: Domain, problem: Problem | None = None) -> bool:
    """Says whether the task needs numeric fluents. Action costs alone do not."""
    if any(action.updates for action in domain.actions.values()) or (problem and problem.metric):
        return True
    return any(True for formula in conditions(domain, problem) for _ in comparisons(formula))


def conditions(domain: Domain, problem: Problem | None = None) -> Iterator[Formula]:
    """Yields every precondition, condition of an effect and rule, and the goal."""
    for action in domain.actions.values():
        yield action.precondition
        yield from (effect.condition for effect in action.effects)
        yield from (update.condition for update in action.updates)
    yield from (axiom.body for axiom in domain.axioms)
    if problem:
        yield problem.goal


def terms_read(formula: Formula) -> list[Atom]:
    """Returns the functions that the formula compares, with their arguments."""
    return [term for one in comparisons(formula) for term in (*terms(one.left), *terms(one.right))]


def amounts_needed(action: Action) -> list[Expression]:
    """Returns the expressions without whose values the action's unconditional updates fail."""
    needed: list[Expression] = []
    for op, target, amount, condition, variables in action.updates:
        if condition == TRUE and not variables:
            needed += [target] * (op != "assign") + [
                Operation("/", (target, amount)) if op == "scale-down" else amount
            ]
    return needed


def first_amounts(problem: Problem) -> dict[Atom, Millionths]:
    """Returns the value of every function that has one in the initial state."""
    return {**{term: millionths(value) for term, value in problem.values.items()}, **amounts_in(problem.init)}


def totals_read(problem: Problem) -> list[Atom]:
    """Returns those of `(total-cost)` and `(total-time)` that the goal or the metric reads."""
    read = {*terms_read(problem.goal), *(terms(problem.metric.expression) if problem.metric else ())}
    return [total for total in (TOTAL_COST, TOTAL_TIME) if total in read]


def with_totals(domain: Domain, problem: Problem) -> Domain:
    """Turns the totals that the problem reads into ordinary functions. A step takes one unit of time."""
    totals = [total for total in totals_read(problem) if total.name not in domain.functions]
    if not totals:
        return domain

    def counting(action: Action) -> Action:
        amounts = {TOTAL_COST: action.cost, TOTAL_TIME: (1,)}
        added = [Update("increase", total, amount) for total in totals for amount in amounts[total]]
        return action._replace(updates=(*action.updates, *added))

    return domain._replace(
        functions={**domain.functions, **{total.name: () for total in totals}},
        actions={name: counting(action) for name, action in domain.actions.items()},
    )


def full_goal(problem: Problem) -> list[Formula]:
    """Returns the goal and, if there is a metric, the condition that it has a value."""
    metric = [problem.metric.expression] if problem.metric else []
    return [problem.goal, *(Comparison("=", expression, expression) for expression in metric)]
