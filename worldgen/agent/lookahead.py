"""What the world says about the present step: the best way on, and what each command would lead to."""

import random
from collections.abc import Sequence
from statistics import fmean

from worldgen.agent.belief import Belief
from worldgen.agent.imagination import Course, Imagination
from worldgen.agent.recovery import recover, why_stuck
from worldgen.envs.adapter import Adapter
from worldgen_planner import Interpreter, State, Step, why_refused
from worldgen_planner.model import literals

SAMPLES = 6


class Stuck(Exception):
    """The world offers no way to the goal. Its text says why."""


class Lookahead:
    """For one episode. Nothing is searched until it is asked for."""

    def __init__(self, belief: Belief, adapter: Adapter) -> None:
        self.belief = belief
        self._adapter = adapter
        self._rng = random.Random(0)
        self._imagination: Imagination | None = None
        self._course: Course | None = None

    def advance(self, step: Step | None) -> None:
        """Moves along the plan, if that is where the step came from."""
        course, self._course = self._course, None
        if course and course.steps[0] == step and self.belief.scene.outcome == "done":
            self._course = course._replace(
                steps=course.steps[1:], state=course.planner.apply(step, course.state)
            )

    def plan(self) -> list[str]:
        """The commands of the best plan. The first names only what has been seen. Raises Stuck."""
        if self.belief.scene.goal is None:
            raise Stuck("the task could not be read")
        imagination = self._imagine()
        if not self._is_on_course(imagination):
            self._course = imagination.best_course() or recover(self.belief)
        course = self._course
        if course is None:
            raise Stuck(why_stuck(self.belief))
        if not course.steps:
            self._course = None
            raise Stuck("the goal seems to be reached, but the episode has not ended")
        looks = [self._adapter.look_at(place) for place in self._must_see(course, imagination)[:1]]
        return [*looks, *map(self._adapter.command_for, course.steps)]

    def veto(self, command: str) -> str:
        """Why the command would fail, or nothing if the world expects it to work."""
        if command not in self._adapter.commands_in(command):
            return "that is not a command"
        if (step := self._adapter.step_for(command)) is None:
            return ""
        belief = self.belief
        problem = belief.problem(belief.focus(step.args), {})
        if step not in belief.surprises:
            return why_refused(Interpreter(belief.domain, problem), step, problem.init)
        hopeful = belief.problem(belief.focus(step.args), {}, hopeful=True)
        if belief.situation(hopeful.init) in belief.surprises[step]:
            return "it has been refused here already"
        return why_refused(Interpreter(belief.domain, hopeful), step, hopeful.init)

    def steps_to_go(self, commands: Sequence[str]) -> dict[str, float | None]:
        """Each command's own step and those after it, averaged over draws of where the unseen things are.

        None if the command would fail, or if no plan is left after it.
        """
        steps = {command: self._adapter.step_for(command) for command in commands if not self.veto(command)}
        imagination = self._imagine([arg for step in steps.values() if step for arg in step.args])
        states = [imagination.state(placement) for placement in imagination.samples(SAMPLES, self._rng)]
        costs: dict[str, float | None] = dict.fromkeys(commands)
        for command, step in steps.items():
            lengths = {state: _length_after(imagination, step, state) for state in set(states)}
            if known := [length for state in states if (length := lengths[state]) is not None]:
                costs[command] = round(1 + fmean(known), 1)
        return costs

    def _imagine(self, named: Sequence[str] = ()) -> Imagination:
        belief = self.belief
        self._imagination = Imagination(
            belief, belief.focus(named), belief.missing(), reuse=self._imagination
        )
        return self._imagination

    def _is_on_course(self, imagination: Imagination) -> bool:
        course = self._course
        return (
            course is not None
            and set(course.placement.values()) <= set(self.belief.scene.unexplored)
            and imagination.state(course.placement) == course.state
        )

    def _must_see(self, course: Course, imagination: Imagination) -> list[str]:
        """The places to look at first, because the next step relies on a guess about them."""
        step = course.steps[0]
        if guessed := [course.placement[arg] for arg in step.args if arg in course.placement]:
            return guessed
        needs = literals(Interpreter(imagination.domain, imagination.problem).precondition(step))
        return [atom.args[0] for atom, _ in needs if atom in self.belief.scene.unseen]


def _length_after(imagination: Imagination, step: Step | None, state: State) -> int | None:
    if step is not None and imagination.planner.why_refused(step, state):
        return None
    rest = imagination.solve(imagination.planner.apply(step, state) if step else state)
    return None if rest is None else len(rest)
