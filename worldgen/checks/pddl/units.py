"""Runs unit tests in the interpreter."""

from collections.abc import Iterator
from math import isclose
from typing import NamedTuple

from worldgen.checks.pddl.expectations import read_effect, read_ignores, read_needs
from worldgen.checks.pddl.fragments import MalformedTest, read_start, read_step, whole_state, write_changes
from worldgen.checks.pddl.logic import has_costs
from worldgen.checks.pddl.subject import Subject
from worldgen.checks.pddl.suite import Unit
from worldgen.checks.pddl.thresholds import probes, smallest_step
from worldgen.findings import Finding
from worldgen_planner import Interpreter, State, Step, why_refused
from worldgen_planner.arithmetic import amounts_in, as_number, as_text, entry, with_amounts
from worldgen_planner.model import EQUALS, TOTAL_COST, Formula, all_of
from worldgen_planner.validator import describe_unmet


class UnitCase(NamedTuple):
    """One state of a unit test, with what is expected in it."""

    interpreter: Interpreter
    step: Step
    state: State
    allowed: bool
    next_state: State | None = None
    variation: str = ""  # how the state differs from the test's own
    at_threshold: bool = False


def unit_cases(subject: Subject, unit: Unit) -> list[UnitCase]:
    """The test's own state, then those that `needs` and `ignores` call for. Raises MalformedTest."""
    domain = subject.domain
    start = read_start(domain, unit.objects, unit.state)
    step, interpreter, own = (
        read_step(domain, unit.action, start),
        Interpreter(domain, start),
        whole_state(start),
    )
    (needs, compared), ignores = (
        read_needs(domain, unit.needs, start),
        read_ignores(domain, unit.ignores, start),
    )
    effect, amounts = read_effect(domain, unit.effect or "", start)
    if not unit.allowed and (needs or compared or ignores or effect or amounts or unit.cost):
        raise MalformedTest("an action that is refused has no effect, cost, needs or ignores")
    if any(term.name not in domain.functions for term in amounts):
        raise MalformedTest("give the step's cost as cost, and not in its effect")
    if unmet := interpreter.unmet(all_of(*compared), own):
        raise MalformedTest(f"needs has {describe_unmet(interpreter, unmet, own)}")
    for atom, value in needs.items():
        if (atom in own) != value:
            raise MalformedTest(f"needs says that {atom} is {str(value).lower()}, and the state does not")
        if atom in ignores:
            raise MalformedTest(f"{atom} is both needed and ignored")

    def case(state: State, allowed: bool, variation: str = "") -> UnitCase:
        if unit.effect is None:
            return UnitCase(interpreter, step, state, allowed, None, variation)
        facts = state.difference(effect) | {atom for atom, value in effect.items() if value}
        next_state = with_amounts(facts, amounts)
        if TOTAL_COST not in amounts:
            next_state = _without_cost(next_state)
        return UnitCase(interpreter, step, state, allowed, next_state, variation)

    flipped = [
        case(own ^ {atom}, atom in ignores, f" {'without' if atom in own else 'with'} {atom}")
        for atom in (*needs, *ignores)
    ]
    return [case(own, unit.allowed), *flipped, *_threshold_cases(interpreter, step, own, compared)]


def check_unit(subject: Subject, unit: Unit, cases: list[UnitCase]) -> Iterator[Finding]:
    own, *variations = cases
    failure = _failure(own) or _wrong_cost(own, unit.cost)
    for case, found in [(own, failure)] if failure else [(case, _failure(case)) for case in variations]:
        if found:
            example = {"state": [*map(str, sorted(case.state))], "action": str(case.step)}
            yield subject.finding("error", *found, ("action", case.step.name), example=example)


def effect_mismatch(before: State, expected: State, actual: State) -> str:
    """What a step should have done and did not, and the other way round."""
    wrong = {atom for atom in expected ^ actual if atom.name != EQUALS}
    missing = write_changes(before & wrong, expected & wrong)
    surplus = write_changes(before & wrong, actual & wrong)
    parts = [f"should make {missing}"] * bool(missing) + [f"should not make {surplus}"] * bool(surplus)
    old, wanted, got = (amounts_in(state) for state in (before, expected, actual))
    for term in sorted(wanted.keys() | got.keys()):
        if wanted.get(term) != got.get(term):
            was, should, does = (
                as_text(one[term]) if term in one else "undefined" for one in (old, wanted, got)
            )
            change = f"leave {term} at {was}" if was == should else f"take {term} from {was} to {should}"
            parts.append(f"should {change}, but {'leaves it' if was == does else 'makes it'} {does}")
    return ", and ".join(parts)


def _threshold_cases(
    interpreter: Interpreter, step: Step, own: State, compared: list[Formula]
) -> list[UnitCase]:
    """The test's effect gives values that follow from its own state, so these check only what is allowed."""
    if not compared:
        return []
    distance = smallest_step(interpreter.domain, own, compared)
    return [
        UnitCase(
            interpreter,
            step,
            state,
            interpreter.holds(all_of(*compared), state),
            None,
            f" with {moved}",
            True,
        )
        for condition in compared
        for moved, state in dict.fromkeys(probes(interpreter, condition, own, distance))
    ]


def _without_cost(state: State) -> State:
    total = amounts_in(state).get(TOTAL_COST)
    return state if total is None else state - {entry(TOTAL_COST, total)}


def _failure(case: UnitCase) -> tuple[str, str] | None:
    interpreter, step, state, allowed, next_state, variation, _ = case
    reason = why_refused(interpreter, step, state)
    if reason and allowed:
        return "wrongly-refused", f"{step} should be allowed{variation}, but {reason}"
    if not reason and not allowed:
        return "wrongly-allowed", f"{step} should be refused{variation}, but is allowed"
    if not allowed or next_state is None:
        return None
    actual = interpreter.apply(step, state)
    if TOTAL_COST not in amounts_in(next_state):  # the test's `cost` is for that
        actual = _without_cost(actual)
    if actual != next_state:
        return "wrong-effect", f"{step}{variation} {effect_mismatch(state, next_state, actual)}"
    return None


def _wrong_cost(case: UnitCase, expected: float | None) -> tuple[str, str] | None:
    if expected is None or not case.allowed:
        return None
    domain, problem = case.interpreter.domain, case.interpreter.problem
    cost = Interpreter(domain, problem._replace(minimize_cost=has_costs(domain))).cost(case.step)
    if TOTAL_COST.name in domain.functions:
        before, after = amounts_in(case.state), amounts_in(case.interpreter.apply(case.step, case.state))
        cost = as_number(after[TOTAL_COST] - before[TOTAL_COST])
    if cost is not None and isclose(cost, expected):
        return None
    found = "uses a value that the state does not give" if cost is None else f"costs {cost:g}"
    return "wrong-cost", f"{case.step} should cost {expected:g}, but {found}"
