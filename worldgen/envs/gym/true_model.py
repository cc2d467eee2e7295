"""A second copy of a real environment, as a model for the planners: the best that a simulator can be."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from worldgen.envs.gym import real
from worldgen.guest.control.scenarios import FIRST_SEED
from worldgen.guest.values import native


class TrueModel:
    def __init__(self, live: real.Env) -> None:
        self._live: Any = live.unwrapped
        self._copy: Any = real.make(real.name(live)).unwrapped
        self._copy.reset(seed=FIRST_SEED)  # its luck must not be that of the live episode
        self.generator = self._copy.np_random  # in sight, for the planner to rewind
        self._restore = _RESTORERS.get(type(self._copy).__name__)

    @staticmethod
    def exists_for(env: real.Env) -> bool:
        return type(env.unwrapped).__name__ in _RESTORERS or hasattr(env.unwrapped, "init_qpos")

    def set_state(self, state: Any) -> None:
        if self._restore:
            self._restore(self._copy, state)
        else:  # MuJoCo hides part of its state. The cross-entropy method only ever asks for the present one.
            self._copy.set_state(self._live.data.qpos, self._live.data.qvel)

    def step(self, action: Any) -> tuple[Any, float, bool]:
        state, reward, terminated, _, _ = self._copy.step(native(action))
        return state, float(reward), bool(terminated)


def _restore_index(env: Any, state: int) -> None:
    env.s = state


def _restore_vector(env: Any, state: list[float]) -> None:
    env.state = np.array(state)
    env.steps_beyond_terminated = None


def _restore_pendulum(env: Any, state: list[float]) -> None:
    env.state = np.array([math.atan2(state[1], state[0]), state[2]])


def _restore_acrobot(env: Any, state: list[float]) -> None:
    env.state = np.array([math.atan2(state[1], state[0]), math.atan2(state[3], state[2]), *state[4:]])


def _restore_blackjack(env: Any, state: list[int]) -> None:
    total, shown, usable_ace = state
    env.player = [1, total - 11] if usable_ace else [total - 2, 2]
    env.dealer = [shown, min(int(env.np_random.integers(1, 14)), 10)]  # the player cannot see this card


_RESTORERS: dict[str, Callable[[Any, Any], None]] = {
    "AcrobotEnv": _restore_acrobot,
    "BlackjackEnv": _restore_blackjack,
    "CartPoleEnv": _restore_vector,
    "CliffWalkingEnv": _restore_index,
    "Continuous_MountainCarEnv": _restore_vector,
    "FrozenLakeEnv": _restore_index,
    "MountainCarEnv": _restore_vector,
    "PendulumEnv": _restore_pendulum,
    "TaxiEnv": _restore_index,
}
