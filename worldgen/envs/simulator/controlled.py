"""What the environments that are planned for in a simulator share. States and actions are written as JSON."""

import json
import os
import re
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

from worldgen.envs.environment import BaseEnvironment, Task
from worldgen.envs.programs import REFUSAL, FactlessAdapter, Program
from worldgen.envs.simulator.controller import ControlTask, SimulatorController
from worldgen.errors import InputError
from worldgen.guest.control.scenarios import FIRST_SEED

_TOLERATED_REGRET = 0.25  # of a typical step's reward


class ControlledEnvironment(BaseEnvironment):
    """A task is a seed."""

    has_goal = has_rules = False

    def __init__(self, simulator: Program, task: ControlTask, seeds: range, adapter: FactlessAdapter) -> None:
        if seeds[-1] >= FIRST_SEED:
            raise InputError(f"seeds must be below {FIRST_SEED:,}; the planner keeps the others for itself")
        self.max_steps, self.seeds = task.horizon, seeds
        self.planner = SimulatorController(simulator, task)
        self._simulator, self._task, self._adapter = simulator, task, adapter

    @abstractmethod
    def random_return(self, task: Task) -> float: ...

    def adapter(self) -> FactlessAdapter:
        return self._adapter

    def controller(self, task: Task) -> "_EpisodeController":
        return _EpisodeController(self.planner, self.max_steps)

    def settings(self, split: str) -> dict[str, Any]:
        with self._simulator.running() as sandbox:
            backend = sandbox.backend
        return {
            "environment": self.name,
            "world": os.fspath(self.world or ""),
            "program": self._simulator.digest,
            "sandbox": backend,
            "steps": self.max_steps,
            "discount": self._task.discount,
            "budget": self._task.budget,
            "method": self.planner.method,
            "why": self.planner.reason,
        }

    def close(self) -> None:
        self.planner.close()


class JsonAdapter(FactlessAdapter):
    """A command is a line of JSON, so that `[1,2]` and `[1, 2]` are one command and prose is none."""

    def commands_in(self, text: str) -> list[str]:
        actions = map(read_action, super().commands_in(text))
        return [json.dumps(self._unwrapped(action)) for action in actions if action is not None]

    def _unwrapped(self, action: Any) -> Any:
        """Models like to answer `{"action": 1}`. The instructions show a space that has such a key."""
        is_wrapped = isinstance(action, dict) and [*action] == ["action"]
        return (
            action["action"]
            if is_wrapped and not re.search("['\"]action['\"]", self.instructions)
            else action
        )


def read_action(command: str) -> Any:
    """Returns None for text that is no action."""
    try:
        return json.loads(command, parse_constant=lambda _: None)
    except (ValueError, RecursionError):
        return None


class _EpisodeController:
    def __init__(self, planner: SimulatorController, max_steps: int) -> None:
        self._planner, self._max_steps = planner, max_steps
        self._regrets: dict[str, float | None] = {}  # in the latest state
        planner.reset()

    def plan(self, observation: str, commands: Sequence[str]) -> list[str]:
        self._state, self._left = (
            json.loads(observation.removeprefix(REFUSAL)),
            self._max_steps - len(commands),
        )
        best = json.dumps(self._planner.act(self._state, self._left))
        self._regrets = {best: 0.0}
        return [best]

    def veto(self, command: str, commands: Sequence[str]) -> str:
        if (regret := self.regrets([command])[command]) is None:
            return "that is not one of the actions that are allowed now"
        if regret > _TOLERATED_REGRET * self._planner.prepare().typical_reward:
            return f"it is expected to earn {regret:.3g} less than the best action"
        return ""

    def regrets(self, commands: Sequence[str]) -> dict[str, float | None]:
        if new := [command for command in commands if command not in self._regrets]:
            found = self._planner.regrets(self._state, self._left, [*map(read_action, new)])
            self._regrets |= dict(zip(new, found, strict=False))
        return {command: self._regrets.get(command) for command in commands}
