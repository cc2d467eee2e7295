"""Finds the states on either side of the threshold of a comparison that a unit test needs."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from worldgen_planner import Interpreter
from worldgen_planner.arithmetic import (
    LARGEST,
    SCALE,
    Millionths,
    amounts_in,
    entry,
    millionths,
    with_amounts,
)
from worldgen_planner.model import Atom, Domain, Expression, Formula, Not, Operation, State, comparisons
from worldgen_planner.numeric import conditions, terms_read


class Probe(NamedTuple):
    entry: Atom  # the one in which it differs from the test's state
    state: State


def probes(interpreter: Interpreter, condition: Formula, state: State, step: Millionths) -> Iterator[Probe]:
    """Moves the condition's first function up, then down, to the last value that meets it and one step on."""
    term = terms_read(condition)[0]
    start = amounts_in(state)[term]

    def holds(formula: Formula, amount: Millionths) -> bool:
        return interpreter.holds(formula, with_amounts(state, {term: amount}))

    for move in (step, -step):
        beyond = _first_failure(start, move, lambda amount: not holds(condition, amount))
        if beyond is None:
            continue
        # Where a calculation overflows, neither the condition nor its negation holds. That is no threshold.
        if any(holds(Not(condition), amount) for amount in (beyond, beyond + move)):
            for amount in (beyond - move, beyond):
                yield Probe(entry(term, amount), with_amounts(state, {term: amount}))


def smallest_step(domain: Domain, state: State, needs: Iterable[Formula]) -> Millionths:
    """Where no fraction can arise, `(> x 0)` and `(>= x 1)` are one rule, and a test must accept both."""
    compared = [one for formula in (*conditions(domain), *needs) for one in comparisons(formula)]
    updates = [update for action in domain.actions.values() for update in action.updates]
    expressions = [side for one in compared for side in (one.left, one.right)]
    expressions += [update.amount for update in updates]
    whole = (
        all(map(_is_whole, expressions))
        and all(update.op != "scale-down" for update in updates)
        and all(amount % SCALE == 0 for amount in amounts_in(state).values())
    )
    return SCALE if whole else 1


def _is_whole(expression: Expression) -> bool:
    if isinstance(expression, Operation):
        return expression.op != "/" and all(map(_is_whole, expression.parts))
    return isinstance(expression, Atom) or millionths(expression) % SCALE == 0


def _first_failure(
    start: Millionths, move: Millionths, fails: Callable[[Millionths], bool]
) -> Millionths | None:
    """Doubles the count of moves until it fails, and then bisects."""
    passing, failing = 0, 1
    while not fails(start + failing * move):
        passing, failing = failing, failing * 2
        if abs(start + failing * move) > LARGEST * SCALE:
            return None
    while failing - passing > 1:
        middle = (passing + failing) // 2
        passing, failing = (passing, middle) if fails(start + middle * move) else (middle, failing)
    return start + failing * move
