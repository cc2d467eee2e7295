"""The control loop that every policy runs in: observe, update the belief, choose, act."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from worldgen.agent.belief import Belief
from worldgen.agent.embodied.lookahead import EmbodiedLookahead
from worldgen.agent.lookahead import Lookahead, Stuck
from worldgen.agent.rule_checker import RuleChecker
from worldgen.agent.rules import Rules
from worldgen.agent.scene_log import SceneLog, outcome_fields
from worldgen.agent.summary import summary
from worldgen.envs.adapter import Adapter, idle_command, snapshot
from worldgen.errors import planner_errors
from worldgen.runs.events import Decision

_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Situation:
    """What a policy may go by. `lookahead` has `plan()`, `veto(command)` and `steps_to_go(commands)`."""

    observation: str
    history: Sequence[Decision]  # of this episode
    lookahead: Lookahead
    adapter: Adapter
    task_type: str = ""  # for choosing a prompt, as ReAct does
    summary: str = (
        ""  # if the agent is compact: what to show a model, in place of the history and observation
    )


class Policy(Protocol):
    """Chooses an agent's commands."""

    def choose(self, situation: Situation) -> Decision:
        """Returns the next command, with how it was chosen. May raise Stuck."""


class PlannerPolicy:
    """Follows the world's best plan, with no language model."""

    def choose(self, situation: Situation) -> Decision:
        plan = situation.lookahead.plan()
        return Decision(observation=situation.observation, command=plan[0], plan=plan)


class Agent:
    """Text in, text out. Nothing carries over from one episode to the next."""

    def __init__(
        self,
        adapter: Adapter,
        rules: Rules,
        policy: Policy,
        sandbox: str | None = None,
        seed: int = 0,
        compact: bool = False,
    ) -> None:
        """`sandbox` names the backend for the world's Python rules. None is started if it has none."""
        self.adapter, self.rules, self._policy, self._seed = adapter, rules, policy, seed
        self._is_compact = compact
        self._rule_checker = RuleChecker(rules.knowledge.rules, sandbox) if rules.knowledge.rules else None
        self.reset()

    def reset(self, task_type: str = "") -> None:
        """Begins an episode. `task_type` picks the part of a prompt file, and does nothing else."""
        self._task_type = task_type
        self.history: list[Decision] = []
        self.stuck = ""  # why there is no way on, once there is none
        self._lookahead: Lookahead | None = None
        self._log = SceneLog(self.adapter.vocabulary)

    def act(self, observation: str) -> str:
        """Returns the next command. An agent that is `stuck` only idles."""
        was_stuck = self.stuck
        command = self.decide(observation)
        if self.stuck and not was_stuck:
            _logger.warning("the agent is stuck: %s", self.stuck)
        return command

    @planner_errors()
    def decide(self, observation: str) -> str:
        """Does what `act` does, without the warning, for a caller that reads `stuck` itself."""
        lookahead = self.observe(observation)
        decision = Decision(observation=observation, command=idle_command(self.adapter))
        shown = summary(lookahead.belief, self.adapter, self.history, observation) if self._is_compact else ""
        if not self.stuck:
            situation = Situation(observation, self.history, lookahead, self.adapter, self._task_type, shown)
            try:
                decision = self._policy.choose(situation)
            except Stuck as reason:
                self.stuck = str(reason)
        changes = self._log.changes(lookahead.belief.scene, lookahead.task_aim(), lookahead.belief.surprises)
        task_calls = () if self.history else getattr(self.adapter, "task_calls", ())
        logged = {"belief": changes, "calls": [*task_calls, *decision.calls], "summary": shown}
        self.history.append(decision.model_copy(update=logged))
        return decision.command

    def observe(self, observation: str) -> Lookahead:
        """Takes in the answer to the last command. `decide` does this; call it only after the final one."""
        vocabulary = self.adapter.vocabulary
        if self._lookahead is None or not self.history:
            scene = snapshot(self.adapter.observe(observation, None))
            self._lookahead = self._begin(Belief(self.rules, vocabulary, scene))
        else:
            answer = self._lookahead.observe(observation, self.history[-1].command)
            fields = outcome_fields(answer.before, answer.said, answer.after, vocabulary)
            self.history[-1] = self.history[-1].model_copy(update=fields)
        return self._lookahead

    def _begin(self, belief: Belief) -> Lookahead:
        if body := belief.vocabulary.body:
            return EmbodiedLookahead(belief, self.adapter, body, self._rule_checker)
        return Lookahead(belief, self.adapter, self._rule_checker, self._seed)
