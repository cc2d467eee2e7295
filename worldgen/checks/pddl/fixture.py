"""The `world` fixture of a world's Python tests. This file runs only in the sandbox."""

from pathlib import Path

import pytest

from worldgen.checks.pddl.fragments import read_condition, read_start, read_step
from worldgen_planner.arithmetic import Undefined
from worldgen_planner.interpreter import Interpreter
from worldgen_planner.model import Domain, Number, State, comparisons
from worldgen_planner.reading.domain import parse_domain
from worldgen_planner.validator import why_refused


class Moment:
    """One state of the world. It never changes: `after` gives another."""

    def __init__(self, interpreter: Interpreter, state: State) -> None:
        self._interpreter = interpreter
        self._state = state
        self.facts = frozenset(map(str, state))

    def __repr__(self) -> str:
        return f"<{' '.join(sorted(self.facts))}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Moment) and self.facts == other.facts

    def __hash__(self) -> int:
        return hash(self.facts)

    def holds(self, condition: str) -> bool:
        formula = read_condition(self._interpreter.domain, condition, self._interpreter.problem)
        return self._interpreter.holds(formula, self._state)

    def value(self, term: str) -> Number:
        """Returns the value of a function, such as `(fuel truck)`. Fails the test if it has none."""
        (comparison,) = comparisons(
            read_condition(self._interpreter.domain, f"(>= {term} 0)", self._interpreter.problem)
        )
        try:
            return self._interpreter.value(comparison.left, self._state)
        except Undefined as reason:
            raise AssertionError(str(reason)) from None

    def actions(self) -> list[str]:
        return [str(step) for step in self._interpreter.applicable(self._state)]

    def allows(self, action: str) -> bool:
        return not self.why_refused(action)

    def why_refused(self, action: str) -> str:
        step = read_step(self._interpreter.domain, action, self._interpreter.problem)
        return why_refused(self._interpreter, step, self._state)

    def after(self, *actions: str) -> "Moment":
        """Fails the test if one of them is refused."""
        interpreter, state = self._interpreter, self._state
        for action in actions:
            step = read_step(interpreter.domain, action, interpreter.problem)
            if reason := why_refused(interpreter, step, state):
                raise AssertionError(f"{step} should be allowed, but {reason}")
            state = interpreter.apply(step, state)
        return Moment(interpreter, state)


class WorldFixture:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain

    def start(self, objects: str = "", state: str = "") -> Moment:
        problem = read_start(self._domain, objects, state)
        return Moment(Interpreter(self._domain, problem), problem.init)


@pytest.fixture(scope="session")
def world() -> WorldFixture:
    return WorldFixture(parse_domain(Path("domain.pddl").read_text(encoding="utf-8")).value)
