"""Plans a sequence of actions by the improved cross-entropy method (iCEM; Pinneri et al., 2020).

Its noise is correlated in time, so that a plan can push one way for long, and the best plans are kept from
one round to the next, and from one step to the next.
"""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

import numpy as np

from .actions import ActionSpace
from .model import State
from .survey import Problem

_HORIZON = 24
_ROUND_SHARES = (0.4, 0.33, 0.27)  # of the budget
_ELITE_SHARE = 0.15
_NOISE_COLOUR = 2.0  # power falls with frequency to this exponent
_DRAWS = 3


class CrossEntropy:
    def __init__(self, problem: Problem, space: ActionSpace, budget: int) -> None:
        self._problem, self._space, self._budget = problem, space, budget
        self._is_vector = space.description[0] == "Box" and np.ndim(space.description[1]) == 1
        self._is_vector &= not space.is_whole.any()
        self.begin()

    def begin(self) -> None:
        self._chooser = np.random.default_rng(0)
        self._kept = np.tile((self._space.low + self._space.high) / 2, (1, _HORIZON, 1))

    def values(self, state: State, left: int, also: Sequence[Any] = ()) -> list[tuple[Any, float]]:
        space, luck, length = self._space, self._problem.luck, min(left, _HORIZON)
        drawn = self._chooser.integers(len(luck.scenarios), size=_DRAWS if luck.is_random else 1)

        def worth(actions: Sequence[Any]) -> float:
            roll_out, discount = self._problem.model.roll_out, self._problem.discount
            return fmean([roll_out(state, actions, discount, luck.scenarios[at]) for at in drawn])

        plans, returns = self._kept, [worth(self._actions(plan[:length])) for plan in self._kept]
        mean, deviation = plans.mean(axis=0), (space.high - space.low) / 2
        for share in _ROUND_SHARES:
            count = max(3, int(share * self._budget / (_HORIZON * len(drawn))) - 2)
            new = np.clip(mean + deviation * self._noise(count), space.low, space.high)
            new[0] = mean
            plans = np.concatenate([plans, new])
            returns += [worth(self._actions(plan[:length])) for plan in new]
            best = np.argsort(np.negative(returns), kind="stable")[: max(2, int(_ELITE_SHARE * count))]
            plans, returns = plans[best], [returns[at] for at in best]
            mean, deviation = plans.mean(axis=0), 0.1 * deviation + 0.9 * plans.std(axis=0)
        self._kept = np.concatenate([plans[:3, 1:], plans[:3, -1:]], axis=1)
        rest = list(self._actions(plans[0, 1:length]))
        others = [(action, worth([self._problem.model.native_action(action), *rest])) for action in also]
        return [(space.action(plans[0, 0].tolist()), returns[0]), *others]

    def _actions(self, plan: Any) -> Sequence[Any]:
        if self._is_vector:
            return list(plan.copy())
        return [self._problem.model.native_action(self._space.action(point)) for point in plan.tolist()]

    def _noise(self, count: int) -> Any:
        """Has unit variance. The first half of a longer signal is used, which need not end where it began."""
        frequencies = np.maximum(np.fft.rfftfreq(2 * _HORIZON), 1 / _HORIZON)[:, None]
        white = self._chooser.standard_normal((count, 2 * _HORIZON, len(self._space.low)))
        noise = np.fft.irfft(np.fft.rfft(white, axis=1) / frequencies ** (_NOISE_COLOUR / 2), axis=1)
        return noise[:, :_HORIZON] / noise.std()
