"""Plans over continuous actions by the cross-entropy method, starting from the last step's plan."""

import math
from typing import Any

import numpy as np

from .planning import Model

_HORIZON = 20
_ROUNDS = 4
_ELITE_SHARE = 0.15


class CrossEntropy:
    def __init__(self, model: Model, low: Any, high: Any, budget: int, seed: int) -> None:
        self._model = model
        self._low, self._high = np.array(low, dtype=float), np.array(high, dtype=float)
        self._population = max(4, budget // (_HORIZON * _ROUNDS))
        self._random = np.random.default_rng(seed)
        self._plan = np.stack([(self._low + self._high) / 2] * _HORIZON)

    def act(self, state: Any) -> Any:
        mean, deviation = self._plan, (self._high - self._low) / 2
        for _ in range(_ROUNDS):
            noise = self._random.standard_normal((self._population, *mean.shape))
            noise[0] = 0  # the plan so far competes too
            plans = np.clip(mean + deviation * noise, self._low, self._high)
            returns = np.array([self._roll_out(state, plan) for plan in plans.tolist()])
            elite = plans[np.argsort(-returns, kind="stable")[: max(2, int(_ELITE_SHARE * len(plans)))]]
            mean, deviation = elite.mean(axis=0), elite.std(axis=0)
        self._plan = np.concatenate([elite[0][1:], elite[0][-1:]])
        return elite[0][0].tolist()

    def _roll_out(self, state: Any, plan: list[Any]) -> float:
        self._model.set_state(state)
        total = 0.0
        for action in plan:
            _, reward, done = self._model.step(action)
            total += reward
            if done:
                break
        return total if math.isfinite(total) else -math.inf
