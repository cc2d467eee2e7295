"""The agent for an environment whose world is a program. Its controller looks ahead in place of PDDL."""

from collections.abc import Sequence

from worldgen.agent.belief import Belief
from worldgen.agent.lookahead import Answer, Lookahead, Stuck
from worldgen.agent.loop import Agent, Policy
from worldgen.agent.rules import Rules
from worldgen.envs.adapter import Adapter
from worldgen.envs.environment import Controller, ValuingController
from worldgen.world import Knowledge


class ControlledAgent(Agent):
    """Plays one episode: the one that the controller was made for."""

    def __init__(self, adapter: Adapter, controller: Controller, policy: Policy) -> None:
        super().__init__(adapter, Rules(adapter.vocabulary.declarations, Knowledge()), policy)
        self._controller = controller

    def observe(self, observation: str) -> Lookahead:
        lookahead = super().observe(observation)
        assert isinstance(lookahead, _ControlledLookahead)
        lookahead.observation = observation
        return lookahead

    def _begin(self, belief: Belief) -> Lookahead:
        return _ControlledLookahead(belief, self.adapter, self._controller)


class _ControlledLookahead(Lookahead):
    def __init__(self, belief: Belief, adapter: Adapter, controller: Controller) -> None:
        super().__init__(belief, adapter)
        self.observation = ""
        self.has_regrets = isinstance(controller, ValuingController)
        self.advice = "choose_by_return" if self.has_regrets else self.advice
        self._controller = controller
        self._commands: list[str] = []
        self._plan: list[str] | None = None  # for the present step

    def observe(self, observation: str, command: str) -> Answer:
        self._commands.append(command)
        self._plan = None
        return super().observe(observation, command)

    def plan(self, *, recovering: bool = True) -> list[str]:
        if self._plan is None:
            self._plan = self._controller.plan(self.observation, self._commands)
        if not self._plan:
            raise Stuck("the search found no way on in the world's program")
        return self._plan

    def veto(self, command: str) -> str:
        if self.has_regrets:
            self.plan()
        return self._controller.veto(command, self._commands)

    def regrets(self, commands: Sequence[str]) -> dict[str, float | None]:
        assert isinstance(self._controller, ValuingController)
        self.plan()
        regrets = self._controller.regrets(commands)
        return {command: None if self.veto(command) else regret for command, regret in regrets.items()}

    def steps_to_go(self, commands: Sequence[str]) -> dict[str, float | None]:
        """A controller values only its own choice."""
        plan = self._plan or []
        return {command: len(plan) if plan[:1] == [command] else None for command in commands}
