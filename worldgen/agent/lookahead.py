"""What the world says about the present step: the best way on, and what each command would lead to."""

import random
from collections.abc import Sequence
from contextlib import suppress
from statistics import fmean
from typing import NamedTuple

from worldgen.agent.belief import Belief
from worldgen.agent.determinization import QUICK_WORK, Determinization, Plan
from worldgen.agent.frontier import Look
from worldgen.agent.plan_choice import PlanChoice, Stuck
from worldgen.agent.rule_checker import RuleChecker
from worldgen.envs.adapter import Adapter, Aim, Scene, look_command, snapshot, state_of
from worldgen.errors import InputError
from worldgen_planner import Interpreter, LimitExceeded, Limits, State, Step, why_refused
from worldgen_planner.model import literals

__all__ = ["Answer", "Lookahead", "Stuck"]

SAMPLES = 6  # draws of where the unseen things are

_MOST_OBJECTIONS = 20


class Answer(NamedTuple):
    """What came of one command, as steps. A command that only looks has none."""

    before: Scene
    after: Scene
    said: Step | None  # what the command was read as
    worked: Step | None
    refused: tuple[Step, ...]


class Lookahead:
    """Serves one episode. Nothing is searched until it is asked for."""

    has_regrets = False  # True where commands are compared by what they earn, and not by their steps to go
    advice = "choose"  # the prompt that tells a model how its proposals compare

    def __init__(
        self, belief: Belief, adapter: Adapter, rule_checker: RuleChecker | None = None, seed: int = 0
    ) -> None:
        self.belief = belief
        self.answer: Answer | None = None  # to the latest command, until `align`'s recorder takes it
        self._adapter, self._rule_checker = adapter, rule_checker
        self._rng = random.Random(seed)
        self.choice = PlanChoice(belief)
        self._meant: dict[str, Step] = {}  # the step that a command was written for, since the last answer
        self._looks: dict[str, str] = {}  # likewise, the place that a command is to show
        self._looked: set[str] = set()  # the places that have been looked at since a step last worked

    def observe(self, observation: str, command: str) -> Answer:
        """Reads the answer to a command into the belief."""
        belief, before = self.belief, self.belief.scene
        meant, looked_at = self._meant.get(command), self._looks.get(command)
        self._meant, self._looks = {}, {}
        said = self._adapter.step_for(command) or meant
        after = snapshot(self._adapter.observe(observation, command))

        refused = [said] if said and after.outcome == "refused" else []
        if meant and meant != said and after.outcome != "excused" and not self._came_about(meant, after):
            refused.append(meant)  # the command left out an argument, and was taken for another step
        worked = said if after.outcome == "done" else None
        if not worked:
            belief.update(after)  # a refusal changes nothing, and may show its own cause
        for step in reversed(refused):
            belief.refuse(step)
        if worked:
            belief.advance(worked, after)
            self._looked.clear()
        if looked_at:
            self._looked.add(looked_at)
            self.choice.frontier.note_look(looked_at)
            if belief.vocabulary.hiding and (after.facts, after.denied) == (before.facts, before.denied):
                belief.give_up_place(looked_at)
        self.choice.advance(before, worked)
        self.answer = Answer(before, belief.scene, said, worked, tuple(refused))
        return self.answer

    def plan(self, *, recovering: bool = True) -> list[str]:
        """Returns the commands of the best plan. The first names only what has been seen. Raises Stuck.

        While `recovering`, the agent doubts its world, and then its reading of the task, before it gives up.
        """
        for _ in range(_MOST_OBJECTIONS):
            try:
                plan = self.choice.choose(recovering)
            except LimitExceeded as error:
                raise Stuck(f"the search gave up: {error}") from None
            if isinstance(plan, Look):
                return [self._look_at(plan.place)]
            first, *rest = plan.steps
            if place := self._guessed_place(plan):
                return [self._look_at(place), *map(self._later_command, plan.steps)]
            if not (self.objection(first) or self.reads_as_another_refused_step(first)):
                return [self.command_for(first), *map(self._later_command, rest)]
            self.belief.refuse(first)  # at no cost in the game
            self.choice.plan = None
        raise Stuck(f"{_MOST_OBJECTIONS} plans in a row began with a step that would be refused")

    def _later_command(self, step: Step) -> str:
        """It is only shown. An adapter may be unable to word a step that is not yet possible."""
        with suppress(InputError):
            return self._adapter.command_for(step)
        return str(step)

    def has_plan(self) -> bool:
        """Says whether there is a way on that needs no doubt of the world."""
        with suppress(Stuck):
            return bool(self.plan(recovering=False))
        return False

    def pending_look(self) -> str | None:
        """Returns the command to look at an unexplored place that needs no step first, if there is one."""
        move = self.choice.frontier.next_move(self.belief)
        return self._look_at(move.place) if isinstance(move, Look) else None

    def command_for(self, step: Step) -> str:
        """Writes the step's command, and remembers what it was meant as in case it is sent."""
        command = self._adapter.command_for(step)
        self._meant[command] = step
        return command

    def reads_as_another_refused_step(self, step: Step) -> bool:
        """Says whether the step's command was refused in this very state, where it read as another step."""
        said = self._adapter.step_for(self._adapter.command_for(step)) or step
        return said != step and self.belief.was_refused(said, state_of(self.belief.scene))

    def veto(self, command: str) -> str:
        """Returns why the command would fail, or nothing if the world expects it to work."""
        if command not in self._adapter.commands_in(command):
            return "that is not a command"
        if (step := self._adapter.step_for(command)) is None:
            return ""
        belief = self.belief
        if belief.was_refused(step, state_of(belief.scene)):
            return self.objection(step) or "it has been refused here already"
        problem = belief.problem(belief.focus(step.args), {}, optimistic=step in belief.surprises)
        reason = why_refused(Interpreter(belief.domain, problem), step, problem.init)
        return reason or self.objection(step) or self._dead_end(step)

    def steps_to_go(self, commands: Sequence[str]) -> dict[str, float | None]:
        """Counts each command's own step and those after it, over draws of where the unseen things are.

        The count is None if the command would fail, or if no plan is left after it.
        """
        costs: dict[str, float | None] = dict.fromkeys(commands)
        if self.belief.unmet_objects():
            return costs
        steps = {command: self._adapter.step_for(command) for command in commands if not self.veto(command)}
        named = [arg for step in steps.values() if step for arg in step.args]
        determinization = self.choice.determinize(named)
        states = list(map(determinization.state, determinization.samples(SAMPLES, self._rng)))
        for command, step in steps.items():
            lengths = {state: _length_after(determinization, step, state) for state in set(states)}
            if known := [length for state in states if (length := lengths[state]) is not None]:
                costs[command] = round(1 + fmean(known), 1)
        return costs

    def aim(self) -> str:
        """Returns what the plan's first command is for, in words, where the task does not say so."""
        return ""

    def regrets(self, commands: Sequence[str]) -> dict[str, float | None]:
        """Returns how much less than the best each command is expected to earn, where `has_regrets`."""
        return dict.fromkeys(commands)

    def task_aim(self) -> Aim | None:
        """Returns the reading of the task that the agent goes by, even while it explores."""
        aims = self.choice.aims()
        return self.belief.aim if self.belief.aim in aims else next(iter(aims), None)

    def _look_at(self, place: str) -> str:
        command = look_command(self._adapter, place)
        self._looks[command] = place
        return command

    def objection(self, step: Step) -> str:
        """Returns the words of a Python rule of the world that refuses the step, or nothing."""
        if self._rule_checker is None:
            return ""
        return self._rule_checker.objection(self.belief.scene.facts, step, self.belief.worked)

    def _dead_end(self, step: Step) -> str:
        """Objects to a step after which the task, which has a plan now, is proved to have none."""
        plan = self.choice.plan
        if not plan or plan.placement or plan.steps[0] == step or self.belief.aim != self.task_aim():
            return ""
        determinization = self.choice.determinize(step.args)
        with suppress(LimitExceeded, ValueError):  # undecided, or a step that only an optimist would try
            after = determinization.planner.apply(step, determinization.problem.init)
            if determinization.planner.solve(after, limits=Limits(work=QUICK_WORK)) is None:
                return "after it the goal can no longer be reached"
        return ""

    def _came_about(self, step: Step, after: Scene) -> bool:
        """Says whether the changes that the world foresees for the step have all happened."""
        gained, lost = self.belief.changes_of(step)
        has_changed = after.outcome == "done" and bool(gained or lost)
        return has_changed and gained <= state_of(after) and lost.isdisjoint(state_of(after))

    def _guessed_place(self, plan: Plan) -> str:
        """Returns a place to look at first, if the plan's next step relies on a guess about it."""
        step = plan.steps[0]
        for arg in step.args:
            if arg in plan.placement:
                return plan.placement[arg]
        action = self.belief.domain.actions[step.name]
        binding = {parameter.name: arg for parameter, arg in zip(action.parameters, step.args, strict=True)}
        for atom, _ in literals(action.precondition):
            needed = atom.bind(binding)
            if needed in self.belief.scene.unseen and needed.args and needed.args[0] not in self._looked:
                return needed.args[0]
        return ""


def _length_after(determinization: Determinization, step: Step | None, state: State) -> int | None:
    if step is not None and determinization.planner.why_refused(step, state):
        return None
    rest = determinization.solve(determinization.planner.apply(step, state) if step else state)
    return None if rest is None else len(rest)
