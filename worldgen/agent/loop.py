"""The control loop that every policy runs in: observe, update the belief, choose, act."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from worldgen.agent.belief import Belief
from worldgen.agent.journal import Journal
from worldgen.agent.lookahead import Lookahead, Stuck
from worldgen.agent.rule_checker import RuleChecker
from worldgen.agent.rules import Rules
from worldgen.envs.adapter import Adapter
from worldgen.errors import planner_errors
from worldgen.runs.events import Step

IDLE_COMMAND = "look"

_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Situation:
    """What a policy may go by. `lookahead` has `plan()`, `veto(command)` and `steps_to_go(commands)`."""

    observation: str
    history: Sequence[Step]  # of this episode
    lookahead: Lookahead
    adapter: Adapter


class Policy(Protocol):
    """Chooses an agent's commands."""

    def choose(self, situation: Situation) -> Step:
        """The next command, with how it was chosen. May raise Stuck."""


class PlannerPolicy:
    """Follows the world's best plan, with no language model."""

    def choose(self, situation: Situation) -> Step:
        plan = situation.lookahead.plan()
        return Step(observation=situation.observation, command=plan[0], plan=plan)


class Agent:
    """Text in, text out. Nothing carries over from one episode to the next."""

    def __init__(self, adapter: Adapter, rules: Rules, policy: Policy, sandbox: str | None = None) -> None:
        """`sandbox` names the backend for the world's Python rules. None is started if it has none."""
        self.adapter, self.rules, self._policy = adapter, rules, policy
        self._rule_checker = RuleChecker(rules.knowledge.rules, sandbox) if rules.knowledge.rules else None
        self.reset()

    def reset(self) -> None:
        self.history: list[Step] = []
        self.stuck = ""  # why there is no way on, once there is none
        self._lookahead: Lookahead | None = None
        self._journal = Journal()

    def act(self, observation: str) -> str:
        """The first observation holds the task. An agent that is `stuck` only looks about."""
        was_stuck = self.stuck
        command = self.decide(observation)
        if self.stuck and not was_stuck:
            _logger.warning("the agent is stuck: %s", self.stuck)
        return command

    @planner_errors()
    def decide(self, observation: str) -> str:
        """Like `act`, for a caller that reads `stuck` itself."""
        lookahead = self.observe(observation)
        step = Step(observation=observation, command=IDLE_COMMAND)
        if not self.stuck:
            try:
                step = self._policy.choose(Situation(observation, self.history, lookahead, self.adapter))
            except Stuck as reason:
                self.stuck = str(reason)
        self.history.append(step.model_copy(update={"belief": self._journal.changes(lookahead.belief)}))
        return step.command

    def observe(self, observation: str) -> Lookahead:
        """Takes in the answer to the last command. `decide` does this; call it only after the final one."""
        if self._lookahead is None or not self.history:
            belief = Belief(self.rules, self.adapter.vocabulary, self.adapter.observe(observation, None))
            self._lookahead = Lookahead(belief, self.adapter, self._rule_checker)
            return self._lookahead
        command = self.history[-1].command
        step = self.adapter.step_for(command)
        scene = self.adapter.observe(observation, command)
        if scene.outcome != "done":
            outcome = {"refused": True, "excused": scene.outcome == "excused"}
            self.history[-1] = self.history[-1].model_copy(update=outcome)
            if step and (meant := self._lookahead.meant(command)) and meant != step:
                self._lookahead.belief.refuse(meant)
        belief = self._lookahead.belief
        is_news = (scene.facts, scene.denied) != (belief.scene.facts, belief.scene.denied)
        belief.update(scene, step)
        if step is None and not is_news:
            for place in belief.scene.unexplored:
                if command == self.adapter.look_at(place) == next(iter(self.history[-1].plan), ""):
                    belief.lose_sight_of(place)
        self._lookahead.advance(step)
        return self._lookahead
