"""Plays training tasks until they have nothing more to teach, or the budget is spent."""

import logging
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle

from worldgen.agent.episode import play_episode
from worldgen.agent.loop import Agent
from worldgen.align.by_kind.strategy import KindStrategy
from worldgen.align.explorer import Explorer, Strategy, TrialStrategy
from worldgen.align.recorder import Recorder
from worldgen.envs.environment import BaseEnvironment, Task, across_types
from worldgen.errors import InputError
from worldgen.runs.events import Episode

_SURVEY_FACTOR = 4  # a survey's episodes may be this many times as long

_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class PlayBudget:
    """How much may be played. None sets no limit."""

    episodes: int | None
    steps: int | None


class Training:
    """`played` and `steps` say how far it has come, also after an interrupt."""

    def __init__(self, environment: BaseEnvironment, recorder: Recorder, seed: int, survey: bool) -> None:
        self.played: list[Task] = []
        self.skipped: dict[str, str] = {}  # each game's reason
        self.steps = 0
        self._environment, self._recorder, self._seed = environment, recorder, seed
        self._adapter = environment.adapter()
        self._survey, learner, rng = survey, recorder.learner, random.Random(seed)
        self._strategy: Strategy = (
            KindStrategy(learner, rng, survey=survey)
            if environment.is_learned_by_kind
            else TrialStrategy(learner, rng)
        )
        self._max_steps = environment.max_steps * (_SURVEY_FACTOR if survey else 1)

    def run(self, tasks: Sequence[Task], budget: PlayBudget, keep: Callable[[Episode], None]) -> str:
        """Goes round the tasks in a random order, a task of each type in turn. Returns why it stopped."""
        learner, streak, empty = self._recorder.learner, 0, 0
        for task in cycle(across_types(random.Random(self._seed).sample(tasks, len(tasks)))):
            if task.name in self.skipped:
                continue
            domain = learner.domain
            try:
                episode = self._play(task, budget)
            except InputError as error:
                self.skipped[task.name] = str(error)
                if error.stops_batch:
                    raise
                if len(self.skipped) == len(tasks):
                    raise InputError(f"none of the {len(tasks)} games could be played: {error}") from None
                _logger.warning("skipped %s: %s", task.name, error)
                continue
            keep(episode)
            if episode.reason == self._environment.why_lost:
                self._strategy.game_lost()
            streak = self._strategy.quiet_streak(streak, episode.won) if learner.domain == domain else 0
            empty = 0 if episode.steps else empty + 1
            is_quiet = streak >= self._environment.quiet_episodes and not self._survey
            if is_quiet and (reason := self._strategy.why_finished(streak)):
                return reason
            if empty >= len(tasks):
                return f"the agent found no step to take: {episode.reason or 'every game is won at once'}"
            if budget.episodes and len(self.played) >= budget.episodes:
                return "the budget of episodes is spent"
            if budget.steps and self.steps >= budget.steps:
                break
        return "the budget of steps is spent"

    def _play(self, task: Task, budget: PlayBudget) -> Episode:
        recorder = self._recorder
        max_steps = min(self._max_steps, budget.steps - self.steps) if budget.steps else self._max_steps
        recorder.begin(task.name)
        agent = Agent(self._adapter, recorder.rules, Explorer(recorder, self._strategy))
        try:
            episode = play_episode(agent, self._environment, task, max_steps)
            recorder.end()
        finally:
            self.steps += recorder.steps
        self.played.append(task)
        return episode.model_copy(update={"surprises": recorder.surprises})
