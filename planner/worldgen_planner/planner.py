"""Planning for control: ground once, then ask about many states."""

from collections.abc import Iterable
from contextlib import suppress
from functools import reduce

from worldgen_planner.arithmetic import Undefined
from worldgen_planner.ground_task import GroundTask, Packed
from worldgen_planner.interpreter import Interpreter
from worldgen_planner.limits import DEFAULT_LIMITS, Limits
from worldgen_planner.model import EQUALS, Domain, Formula, Number, Problem, State, Step
from worldgen_planner.solver import plan_cost
from worldgen_planner.validator import why_refused


class Planner:
    """Takes any state over the problem's objects.

    A state with other static facts, or with a fluent that seemed out of reach, makes it ground again.
    """

    def __init__(self, domain: Domain, problem: Problem, limits: Limits = DEFAULT_LIMITS) -> None:
        self._limits = limits
        self._task = GroundTask(domain, problem, limits)
        self._interpreter = Interpreter(domain, problem)

    def applicable(self, state: State) -> list[Step]:
        packed = self._pack(state)
        return sorted(map(self._task.step, self._task.applicable(packed)))

    def unmet(self, step: Step, state: State) -> list[Formula]:
        """The parts of the step's precondition that fail."""
        return self._interpreter.unmet(self._interpreter.precondition(step), state)

    def why_refused(self, step: Step, state: State) -> str:
        """In words, or nothing if the step can be taken."""
        return why_refused(self._interpreter, step, state)

    def apply(self, step: Step, state: State) -> State:
        if reason := self.why_refused(step, state):
            raise ValueError(f"{step} cannot be taken: {reason}")
        return self._interpreter.apply(step, state)

    def solve(
        self, state: State, *, optimal: bool = False, improve: bool = False, limits: Limits | None = None
    ) -> tuple[Step, ...] | None:
        """A plan from the state, or None if there is none. Raises LimitExceeded.

        With `improve`, it is the cheapest plan found within the limits.
        """
        packed = self._pack(state)
        operators = self._task.solve(packed, optimal, limits or self._limits, improve=improve)
        return None if operators is None else tuple(map(self._task.step, operators))

    def costs_to_go(
        self, state: State, steps: Iterable[Step], *, optimal: bool = False
    ) -> list[Number | None]:
        """For each step, the cost of a plan from the state after it; None if it is refused or a dead end."""
        return [
            None if self.why_refused(step, state) else self._cost_to_go(self.apply(step, state), optimal)
            for step in steps
        ]

    def _cost_to_go(self, state: State, optimal: bool) -> Number | None:
        """With a metric, that is how much worse the plan makes it."""
        interpreter, metric = self._interpreter, self._interpreter.problem.metric
        if (plan := self.solve(state, optimal=optimal)) is None:
            return None
        if metric is None:
            return plan_cost(interpreter, plan)
        change = interpreter.value(
            metric.expression, reduce(lambda at, step: interpreter.apply(step, at), plan, state)
        )
        with suppress(Undefined):
            change -= interpreter.value(metric.expression, state)
        return round(change if metric.direction == "minimize" else -change, 6)

    def _pack(self, state: State) -> Packed:
        task = self._task
        if not task.covers(state):
            # The earlier fluents stay, so that going back and forth does not ground each time.
            earlier = {atom for atom in task.problem.init - task.static if atom.name != EQUALS}
            problem = task.problem._replace(init=state | earlier)
            try:
                self._task = GroundTask(task.domain, problem, self._limits)
            except KeyError as error:
                raise ValueError(
                    f"the state names {error.args[0]}, which the task does not declare"
                ) from None
        return self._task.pack(state)
