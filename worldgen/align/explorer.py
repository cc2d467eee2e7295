"""The policy of a training episode: it runs the experiments that are within reach, and then does the task."""

import random
from typing import Protocol

from worldgen.agent.loop import Situation
from worldgen.align.experimenter import Experimenter
from worldgen.align.learner import Learner
from worldgen.align.recorder import Recorder
from worldgen.runs.events import Decision
from worldgen_planner import Step
from worldgen_planner.model import TRUE


class Strategy(Protocol):
    """Chooses the experiments, and says when there have been enough."""

    def begin_episode(self) -> None: ...

    def rules_changed(self) -> None: ...

    def game_lost(self) -> None: ...

    def next_command(self, situation: Situation) -> str | None:
        """Returns a command that is given in order to learn. None leaves the choice to the planner."""

    def may_doubt_the_world(self) -> bool:
        """Says whether the planner, when it has no plan, should try steps that the world forbids."""

    def quiet_streak(self, so_far: int, won: bool) -> int:
        """Counts the episodes that have taught nothing, after one more in which no rule changed."""

    def why_finished(self, streak: int) -> str:
        """Returns why a long enough streak ends the training, or nothing if it should go on."""


class Explorer:
    def __init__(self, recorder: Recorder, strategy: Strategy) -> None:
        self._recorder, self._strategy = recorder, strategy

    def choose(self, situation: Situation) -> Decision:
        if not situation.history:
            self._strategy.begin_episode()
            situation.lookahead.belief.heeds_costs = False
        if self._recorder.catch_up(situation.lookahead):
            self._strategy.rules_changed()
        if command := self._strategy.next_command(situation):
            return Decision(observation=situation.observation, command=command)
        plan = situation.lookahead.plan(recovering=self._strategy.may_doubt_the_world())
        return Decision(observation=situation.observation, command=plan[0], plan=plan)


class TrialStrategy:
    """Walks to each experiment that the experimenter asks for.

    An experiment can lose the game before the agent has seen the most of it. So the episode after such a loss
    follows the task for as long as there is a plan.
    """

    def __init__(self, learner: Learner, rng: random.Random) -> None:
        self._experimenter = Experimenter(learner, rng)
        self._lost_by_experiment = False
        self.begin_episode()

    def begin_episode(self) -> None:
        self._experimenter.reset()
        self._path: list[Step] = []
        self._task_comes_first, self._lost_by_experiment = self._lost_by_experiment, False
        self._has_experimented = self._is_exhausted = False

    def game_lost(self) -> None:
        self._lost_by_experiment = self._has_experimented

    def rules_changed(self) -> None:
        self._path, self._is_exhausted = [], False

    def next_command(self, situation: Situation) -> str | None:
        belief = situation.lookahead.belief
        situation.lookahead.choice.always_explores = True
        if self._task_comes_first and situation.lookahead.has_plan():
            return None
        self._task_comes_first = False
        if belief.scene.revealed or belief.scene.outcome != "done":
            self._path, self._is_exhausted = [], False
        # Steps that go as foreseen lead to no experiment that was out of reach before them.
        if not self._path and not self._is_exhausted:
            # An experiment must not rest on what a look would correct.
            if look := situation.lookahead.pending_look():
                return look
            problem = belief.problem(belief.focus(belief.scene.objects), {}, barred=())
            if belief.unmet_objects():
                problem = problem._replace(goal=TRUE)
            self._path = list(self._experimenter.design(problem) or ())
            self._is_exhausted = not self._path
        if not self._path:
            return None
        self._has_experimented = True
        return situation.lookahead.command_for(self._path.pop(0))

    def may_doubt_the_world(self) -> bool:
        return False  # the experiments have done that

    def quiet_streak(self, so_far: int, won: bool) -> int:
        return 0 if self._has_experimented or self._task_comes_first else so_far + 1

    def why_finished(self, streak: int) -> str:
        return "no experiment is left that a bounded search could reach"
