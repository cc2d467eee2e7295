"""A Gymnasium environment whose steps are taken by a simulator in the sandbox."""

from typing import Any

import gymnasium

from worldgen.envs.gym import real
from worldgen.errors import InputError
from worldgen.guest.spaces import build_space, element
from worldgen.guest.values import plain
from worldgen.sandboxing import ask_guest, load_program, program_errors
from worldgen_sandbox import Sandbox

_FILE = "simulator.py"


class SimulatedEnv(gymnasium.Env[Any, Any]):
    """Owns the sandbox. `like` lends its spaces and first states to a simulator that has none."""

    def __init__(self, source: str, sandbox: Sandbox, like: real.Env | None = None) -> None:
        self._sandbox, self._like, self._started = sandbox, like, False
        with program_errors(_FILE):
            load_program(sandbox, {_FILE: source})
        observations, actions = self._ask(tuple[Any, Any], "declared_spaces")
        if observations and actions:
            self.observation_space, self.action_space = build_space(observations), build_space(actions)
        elif like:
            self.observation_space, self.action_space = like.observation_space, like.action_space
        else:
            raise InputError(f"{_FILE} lacks observation_space or action_space; add them, or pass like=ID")

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, Any]:
        """`options={"state": ...}` starts from that state."""
        super().reset(seed=seed)
        seed = int(self.np_random.integers(2**31)) if seed is None else seed
        state = self._ask(Any, "reset", seed, plain((options or {}).get("state")))
        if state is None and self._like:
            state = self._ask(Any, "reset", seed, plain(self._like.reset(seed=seed)[0]))
        if state is None:
            raise InputError(
                f"{_FILE} has no reset(seed); add it, or pass like=ID or options={{'state': ...}}"
            )
        self._started = True
        return element(self.observation_space, state), {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not self._started:
            raise gymnasium.error.ResetNeeded("call reset() before step(), and again after a failure")
        self._started = False  # a failure may cost the worker its state
        state, reward, done = self._ask(tuple[Any, float, bool], "step", plain(action))
        self._started = True
        return element(self.observation_space, state), reward, done, False, {}

    def close(self) -> None:
        self._sandbox.close()

    def _ask(self, shape: Any, function: str, *arguments: Any) -> Any:
        with program_errors(_FILE):
            return ask_guest(self._sandbox, shape, f"session:{function}", *arguments)
