"""A walk through a world: the steps so far, and the state after each."""

from contextlib import suppress
from pathlib import Path

from worldgen.checks.pddl.fragments import read_atom, whole_state
from worldgen.errors import InputError, planner_errors
from worldgen.explorer.forbidding import save_refusal
from worldgen_planner import Interpreter, Limits, Solution, solve, why_refused, write_formula
from worldgen_planner.arithmetic import Undefined, amounts_in, as_text
from worldgen_planner.model import EQUALS, Domain, Not, Number, Problem, Quantified, State, Step, substitute
from worldgen_planner.validator import describe_unmet

PLAN_SECONDS = 30.0


class Explorer:
    """A walk through a world. A step is given as text, with or without parentheses: `drive r1 dock bay`.

    `start` says where the walk began, and `steps` lists the steps since.
    """

    def __init__(self, domain: Domain, problem: Problem, start: str, folder: Path | None) -> None:
        self.domain, self.problem, self.start = domain, problem, start
        self.steps: list[Step] = []
        self._folder = folder
        self._interpreter = Interpreter(domain, problem)
        self._states = [problem.init]

    @property
    def state(self) -> State:
        """The facts that are true, and every number, as `(= (battery r1) 35)`."""
        return whole_state(self._from_here())

    @property
    def cost(self) -> Number | None:
        """Of the steps so far, or the value of the problem's metric. None if that is undefined."""
        if not self.problem.metric:
            return sum(self._interpreter.cost(step) or 0 for step in self.steps)
        with suppress(Undefined):
            return self._interpreter.value(self.problem.metric.expression, self._states[-1])
        return None

    def actions(self) -> list[Step]:
        """The steps that can be taken now."""
        return self._interpreter.applicable(self._states[-1])

    def unmet_goal(self) -> str:
        """What the goal still needs, or nothing if it holds."""
        state = self._states[-1]
        return describe_unmet(self._interpreter, self._interpreter.unmet(self.problem.goal, state), state)

    def why_refused(self, step: str | Step) -> str:
        """In words, with the values of the numbers involved; nothing if the step can be taken."""
        interpreter, state, step = self._interpreter, self._states[-1], _read(step)
        reason = why_refused(interpreter, step, state)
        if reason.startswith("it needs"):
            for part in interpreter.unmet(interpreter.precondition(step), state):
                if isinstance(part, Quantified) and part.op == "forall":
                    found = interpreter.witness(part.variables, Not(part.body), state)
                    reason += f"; {write_formula(substitute(part.body, found))} is false" if found else ""
        return reason

    def take(self, step: str | Step) -> list[str]:
        """Takes the step, and returns what it changed. Raises InputError if it is refused."""
        step, before = _read(step), self._states[-1]
        if reason := self.why_refused(step):
            raise InputError(f"{step} is refused: {reason}")
        self._states.append(self._interpreter.apply(step, before))
        self.steps.append(step)
        return _changes(before, self._states[-1])

    def undo(self) -> Step:
        """Takes back the last step, and returns it."""
        if not self.steps:
            raise InputError("there is no step to undo")
        self._states.pop()
        return self.steps.pop()

    @planner_errors()
    def plan(self, *, optimal: bool = False, time_limit: float = PLAN_SECONDS) -> Solution:
        """From here to the goal, or the reason that there is none. Raises LimitError."""
        return solve(self.domain, self._from_here(), optimal=optimal, limits=Limits(time_limit))

    def forbid(self, step: str | Step | None = None, because: str = "") -> str:
        """Saves a test that the step is refused in this state, and returns the test's name.

        With no step, it is the last one taken, in the state before it. Raises InputError unless the test
        fails now and agrees with the world's other unit tests.
        """
        if self._folder is None:
            raise InputError("a test is saved in a world's folder; explore that, and not the domain's file")
        if step is not None:
            if reason := self.why_refused(step := _read(step)):
                raise InputError(f"nothing is saved, because {step} is refused already: {reason}")
            return save_refusal(self._folder, self.domain, self._from_here(), step, because)
        if not self.steps:
            raise InputError("no step has been taken; name the step to forbid")
        before = self.problem._replace(init=self._states[-2])
        return save_refusal(self._folder, self.domain, before, self.steps[-1], because)

    def _from_here(self) -> Problem:
        return self.problem._replace(init=self._states[-1])


def _read(step: str | Step) -> Step:
    if (read := read_atom(str(step))) is None or read.name == EQUALS:
        raise InputError(f"expected a step, as in (action object ...), found {step!r}")
    return read


def _changes(before: State, after: State) -> list[str]:
    old, new = amounts_in(before), amounts_in(after)
    return [
        *(f"- {atom}" for atom in sorted(before - after) if atom.name != EQUALS),
        *(f"+ {atom}" for atom in sorted(after - before) if atom.name != EQUALS),
        *(
            f"{term}: {as_text(old[term]) if term in old else 'no value'} -> {as_text(new[term])}"
            for term in sorted(new)
            if old.get(term) != new[term]
        ),
    ]
