"""What the world says about the present step: the best way on, and what each command would lead to."""

import random
from collections.abc import Sequence
from statistics import fmean

from worldgen.agent.belief import Belief
from worldgen.agent.determinization import Determinization, Plan
from worldgen.agent.recovery import recover, why_stuck
from worldgen.agent.rule_checker import RuleChecker
from worldgen.envs.adapter import Adapter
from worldgen_planner import Interpreter, LimitExceeded, State, Step, why_refused
from worldgen_planner.model import literals

SAMPLES = 6

_MOST_OBJECTIONS = 20


class Stuck(Exception):
    """The world offers no way to the goal. Its text says why."""


class Lookahead:
    """For one episode. Nothing is searched until it is asked for."""

    def __init__(self, belief: Belief, adapter: Adapter, rule_checker: RuleChecker | None = None) -> None:
        self.belief = belief
        self._adapter, self._rule_checker = adapter, rule_checker
        self._rng = random.Random(0)
        self._determinization: Determinization | None = None
        self._course: Plan | None = None

    def advance(self, step: Step | None) -> None:
        """Moves along the plan, if that is where the step came from."""
        course, self._course = self._course, None
        if course and course.steps[:1] == (step,) and step and self.belief.scene.outcome == "done":
            self._course = course._replace(
                steps=course.steps[1:], state=course.planner.apply(step, course.state)
            )

    def plan(self, *, recovering: bool = True) -> list[str]:
        """The commands of the best plan. The first names only what has been seen. Raises Stuck.

        While `recovering`, the agent doubts its world, and then its reading of the task, before it gives up.
        """
        belief = self.belief
        if not belief.aims:
            raise Stuck("the task could not be read")
        try:
            course = self._approved_course(recovering)
        except LimitExceeded as error:
            raise Stuck(f"the search gave up: {error}") from None
        if course and course.steps:
            looks = [self._adapter.look_at(place) for place in self._must_see(course)[:1]]
            return [*looks, *map(self._adapter.command_for, course.steps)]
        self._course = None
        if recovering and len(belief.aims) > 1:
            belief.aims, self._determinization = belief.aims[1:], None
            return self.plan()
        if course:
            raise Stuck("the goal seems to be reached, but the episode has not ended")
        raise Stuck(why_stuck(belief) if recovering else "the world has no plan")

    def meant(self, command: str) -> Step | None:
        """The planned step that the command stands for. Its words may leave out some of the arguments."""
        steps = self._course.steps if self._course else ()
        return steps[0] if steps and self._adapter.command_for(steps[0]) == command else None

    def repeats_a_refusal(self, step: Step) -> bool:
        """Whether the step's command has been refused in this very state, perhaps as another step's."""
        said = self._adapter.step_for(self._adapter.command_for(step)) or step
        return said != step and self.belief.was_refused(said, self.belief.scene.facts)

    def veto(self, command: str) -> str:
        """Why the command would fail, or nothing if the world expects it to work."""
        if command not in self._adapter.commands_in(command):
            return "that is not a command"
        if (step := self._adapter.step_for(command)) is None:
            return ""
        belief = self.belief
        if belief.was_refused(step, belief.scene.facts):
            return self._objection(step) or "it has been refused here already"
        problem = belief.problem(belief.focus(step.args), {}, hopeful=step in belief.surprises)
        return why_refused(Interpreter(belief.domain, problem), step, problem.init) or self._objection(step)

    def steps_to_go(self, commands: Sequence[str]) -> dict[str, float | None]:
        """Each command's own step and those after it, averaged over draws of where the unseen things are.

        None if the command would fail, or if no plan is left after it.
        """
        steps = {command: self._adapter.step_for(command) for command in commands if not self.veto(command)}
        determinization = self._imagine([arg for step in steps.values() if step for arg in step.args])
        states = [
            determinization.state(placement) for placement in determinization.samples(SAMPLES, self._rng)
        ]
        costs: dict[str, float | None] = dict.fromkeys(commands)
        for command, step in steps.items():
            lengths = {state: _length_after(determinization, step, state) for state in set(states)}
            if known := [length for state in states if (length := lengths[state]) is not None]:
                costs[command] = round(1 + fmean(known), 1)
        return costs

    def _approved_course(self, recovering: bool) -> Plan | None:
        """A step that a Python rule objects to counts as refused, at no cost in the game."""
        for _ in range(_MOST_OBJECTIONS):
            determinization = self._imagine()
            if not self._is_on_course(determinization):
                self._course = determinization.best_course() or (recover(self.belief) if recovering else None)
            course = self._course
            if not course or not course.steps or self._must_see(course):
                return course
            if not (self._objection(course.steps[0]) or self.repeats_a_refusal(course.steps[0])):
                return course
            self.belief.refuse(course.steps[0])
            self._course = None
        raise Stuck(f"{_MOST_OBJECTIONS} plans in a row began with a step that would be refused")

    def _objection(self, step: Step) -> str:
        belief = self.belief
        return (
            self._rule_checker.objection(belief.scene.facts, step, belief.done) if self._rule_checker else ""
        )

    def _imagine(self, named: Sequence[str] = ()) -> Determinization:
        belief = self.belief
        self._determinization = Determinization(
            belief, belief.focus(named), belief.missing(), reuse=self._determinization
        )
        return self._determinization

    def _is_on_course(self, determinization: Determinization) -> bool:
        course = self._course
        return (
            course is not None
            and set(course.placement.values()) <= set(self.belief.scene.unexplored)
            and determinization.state(course.placement) == course.state
        )

    def _must_see(self, course: Plan) -> list[str]:
        """The places to look at first, because the next step relies on a guess about them."""
        step = course.steps[0]
        if guessed := [course.placement[arg] for arg in step.args if arg in course.placement]:
            return guessed
        action = self.belief.domain.actions[step.name]
        binding = {parameter.name: arg for parameter, arg in zip(action.parameters, step.args, strict=True)}
        needs = (atom.bind(binding) for atom, _ in literals(action.precondition))
        return [atom.args[0] for atom in needs if atom in self.belief.scene.unseen]


def _length_after(determinization: Determinization, step: Step | None, state: State) -> int | None:
    if step is not None and determinization.planner.why_refused(step, state):
        return None
    rest = determinization.solve(determinization.planner.apply(step, state) if step else state)
    return None if rest is None else len(rest)
