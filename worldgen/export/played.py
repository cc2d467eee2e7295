"""A logged episode, with what its text had shown at each step."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from worldgen.envs.adapter import Adapter, Scene
from worldgen.export.example import Example, Turn
from worldgen.runs.events import Episode
from worldgen_planner import Step as Action

STAND_IN = re.compile(r"\bunseen[ -]([^\W\d]+)[ -]\d+")  # a thing that a plan only expects to find


@dataclass
class Played:
    episode: Episode
    system: str  # the `llm` policy's prompt
    adapter: Adapter | None  # None for an environment of the user's own

    def example(self, turns: Sequence[Turn], *, system: str = "", rejected: str | None = None) -> Example:
        game = self.episode.game
        task = game.rpartition("/trial_")[0] or game  # ALFWorld's trials of a task share its room and goal
        models = frozenset(call.model for step in self.episode.steps for call in step.calls)
        return Example(task, system or self.system, turns, models, rejected)

    @cached_property
    def transitions(self) -> list[tuple[Scene, Action | None, Scene]]:
        """One for each step, or none without an adapter."""
        steps, transitions = self.episode.steps, []
        if self.adapter and steps:
            before = self.adapter.observe(steps[0].observation, None)
            answers = [*(step.observation for step in steps[1:]), self.episode.last_observation]
            for step, answer in zip(steps, answers, strict=True):
                action = self.adapter.step_for(step.command)
                after = self.adapter.observe(answer, step.command)
                transitions.append((before, action, after))
                before = after
        return transitions

    def is_mistake(self, at: int) -> bool:
        """The step was refused, or it left the plan and neither shortened it nor helped to search."""
        step, later = self.episode.steps[at], self.episode.steps[at + 1 : at + 2]
        if step.refused:
            return True
        if step.plan[:1] in ([], [step.command]):
            return False
        if not later:
            return not self.episode.won
        return not (0 < len(later[0].plan) < len(step.plan) or self._searched(at))

    def _searched(self, at: int) -> bool:
        """Something that the goal needs had not been found, and the step showed a new place."""
        if not (self.transitions and any(map(STAND_IN.search, self.episode.steps[at].plan))):
            return False
        before, _, after = self.transitions[at]
        return (after.unexplored, after.unseen) != (before.unexplored, before.unseen)
