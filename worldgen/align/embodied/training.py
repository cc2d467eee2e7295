"""Plays training episodes with a body, until they have nothing more to teach or the budget is spent."""

import random
from collections.abc import Callable, Sequence
from itertools import cycle

from worldgen.agent.episode import play_episode
from worldgen.agent.loop import Agent
from worldgen.align.embodied.explorer import EmbodiedExplorer
from worldgen.align.embodied.learner import EmbodiedLearner
from worldgen.align.training import PlayBudget
from worldgen.envs.environment import BaseEnvironment, Task
from worldgen.runs.events import Episode


class EmbodiedTraining:
    """`played` and `steps` count the finished episodes."""

    def __init__(self, environment: BaseEnvironment, learner: EmbodiedLearner, seed: int) -> None:
        self.played: list[Task] = []
        self.steps = 0
        self._environment, self._learner, self._seed = environment, learner, seed

    def run(self, tasks: Sequence[Task], budget: PlayBudget, keep: Callable[[Episode], None]) -> str:
        """Goes round the tasks in a random order. Returns why it stopped."""
        environment, learner, quiet = self._environment, self._learner, 0
        for task in cycle(random.Random(self._seed).sample(tasks, len(tasks))):
            domain, left = learner.rules.domain, budget.steps - self.steps if budget.steps else None
            keep(self._play(task, min(left or environment.max_steps, environment.max_steps)))
            quiet = quiet + 1 if learner.rules.domain == domain else 0
            if quiet >= environment.quiet_episodes and not budget.steps:
                return f"no rule changed in {quiet} episodes in a row"
            if budget.episodes and len(self.played) >= budget.episodes:
                return "the budget of episodes is spent"
            if budget.steps and self.steps >= budget.steps:
                break
        return "the budget of steps is spent"

    def _play(self, task: Task, max_steps: int) -> Episode:
        explorer = EmbodiedExplorer(self._learner, task.name)
        agent = Agent(self._environment.adapter(), self._learner.rules, explorer)
        episode = play_episode(agent, self._environment, task, max_steps)
        if episode.steps:
            explorer.catch_up()
            self._learner.see(explorer.lookahead.skills.surroundings())
        self.steps += len(episode.steps)
        self.played.append(task)
        return episode.model_copy(update={"surprises": explorer.surprises})
