"""Runs unit tests in the interpreter."""

from collections.abc import Iterator
from math import isclose
from typing import NamedTuple

from worldgen.checks.pddl.fragments import MalformedTest, read_literals, read_start, read_step, write_changes
from worldgen.checks.pddl.logic import has_costs
from worldgen.checks.pddl.subject import Subject
from worldgen.checks.pddl.suite import Unit
from worldgen.findings import Finding
from worldgen_planner import Interpreter, State, Step, why_refused


class UnitCase(NamedTuple):
    """One state of a unit test, with what is expected in it."""

    interpreter: Interpreter
    step: Step
    state: State
    allowed: bool
    next_state: State | None = None
    variation: str = ""  # how the state differs from the test's own


def unit_cases(subject: Subject, unit: Unit) -> list[UnitCase]:
    """The test's own state, then one for each fact in `needs` and `ignores`. Raises MalformedTest."""
    domain = subject.domain
    start = read_start(domain, unit.objects, unit.state)
    step, interpreter = read_step(domain, unit.action, start), Interpreter(domain, start)
    needs, ignores, effect = (
        read_literals(domain, text or "", start) for text in (unit.needs, unit.ignores, unit.effect)
    )
    if not unit.allowed and (needs or ignores or effect or unit.cost):
        raise MalformedTest("an action that is refused has no effect, cost, needs or ignores")
    for atom, value in needs.items():
        if (atom in start.init) != value:
            raise MalformedTest(f"needs says that {atom} is {str(value).lower()}, and the state does not")
        if atom in ignores:
            raise MalformedTest(f"{atom} is both needed and ignored")

    def case(state: State, allowed: bool, variation: str = "") -> UnitCase:
        next_state = state.difference(effect) | {atom for atom, value in effect.items() if value}
        return UnitCase(
            interpreter, step, state, allowed, next_state if unit.effect is not None else None, variation
        )

    flipped = [
        case(start.init ^ {atom}, atom in ignores, f" {'without' if atom in start.init else 'with'} {atom}")
        for atom in (*needs, *ignores)
    ]
    return [case(start.init, unit.allowed), *flipped]


def check_unit(subject: Subject, unit: Unit, cases: list[UnitCase]) -> Iterator[Finding]:
    own, *variations = cases
    failure = _failure(own) or _wrong_cost(own, unit.cost)
    for case, found in [(own, failure)] if failure else [(case, _failure(case)) for case in variations]:
        if found:
            example = {"state": [*map(str, sorted(case.state))], "action": str(case.step)}
            yield subject.finding("error", *found, ("action", case.step.name), example=example)


def effect_mismatch(before: State, expected: State, actual: State) -> str:
    """What a step should have done and did not, and the other way round."""
    wrong = expected ^ actual
    missing = write_changes(before & wrong, expected & wrong)
    surplus = write_changes(before & wrong, actual & wrong)
    return ", and ".join(
        [f"should make {missing}"] * bool(missing) + [f"should not make {surplus}"] * bool(surplus)
    )


def _failure(case: UnitCase) -> tuple[str, str] | None:
    interpreter, step, state, allowed, next_state, variation = case
    reason = why_refused(interpreter, step, state)
    if reason and allowed:
        return "wrongly-refused", f"{step} should be allowed{variation}, but {reason}"
    if not reason and not allowed:
        return "wrongly-allowed", f"{step} should be refused{variation}, but is allowed"
    if allowed and next_state is not None and next_state != (actual := interpreter.apply(step, state)):
        return "wrong-effect", f"{step}{variation} {effect_mismatch(state, next_state, actual)}"
    return None


def _wrong_cost(case: UnitCase, expected: float | None) -> tuple[str, str] | None:
    if expected is None or not case.allowed:
        return None
    domain, problem = case.interpreter.domain, case.interpreter.problem
    cost = Interpreter(domain, problem._replace(minimize_cost=has_costs(domain))).cost(case.step)
    if cost is not None and isclose(cost, expected):
        return None
    found = "uses a value that the state does not give" if cost is None else f"costs {cost:g}"
    return "wrong-cost", f"{case.step} should cost {expected:g}, but {found}"
