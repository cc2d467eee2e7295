"""Where the states are many: fitted value iteration, on the states that ever better play comes to."""

from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np

from .features import Columns, Features
from .model import Rewind, State
from .sampled_model import SampledModel
from .scenarios import MOST_DRAWS
from .survey import Outcome, Problem

_EXPLORATION = (1.0, 0.4, 0.3, 0.2)  # the share of random actions in each round
_DRAWS = 8
_MOST_STATES = 8000
_RIDGE = 1e-5
_CHUNK = 4096
_MOST_ITERATIONS = 200  # further ahead, the last weights serve


class FittedValue:
    """The expected return from a state, linear in its features, with weights for each count of steps left."""

    def __init__(self, problem: Problem, expanded: dict[State, list[Outcome]]) -> None:
        self._problem = problem
        self._weights: list[Any] = []
        if expanded:
            self._fit(SampledModel(expanded, problem.discount))

    def of(self, states: Sequence[State], left: int) -> Any:
        if not (left and self._weights and states):
            return np.zeros(len(states))
        return self._features.of(self._columns.of(states)) @ self._weights[min(left, len(self._weights)) - 1]

    def worths(self, outcomes: Sequence[Outcome], left: int) -> list[float]:
        """Returns each action's expected return, with this value after its step."""
        states = successors(outcomes)
        later = dict(zip(states, self.of(states, left - 1).tolist(), strict=True))
        return [backed_up(outcome, later, left, self._problem.discount) for outcome in outcomes]

    def expand(self, state: State, left: int, scenarios: Sequence[Rewind]) -> list[Outcome]:
        """Tries every action or, where they are too many, those on the way up to a good one."""
        problem, tried = self._problem, list[Outcome]()
        if problem.is_listed or not problem.space:
            return problem.outcomes(state, problem.actions(state), scenarios)

        def worth(actions: list[Any]) -> list[float]:
            tried.extend(outcomes := problem.outcomes(state, actions, scenarios))
            return self.worths(outcomes, left)

        problem.space.climb(worth)
        return tried

    def _fit(self, model: SampledModel) -> None:
        states = list(model.index)
        self._columns = Columns(states[:: 1 + len(states) // 2000])
        points = self._columns.of(states)
        self._features = Features(points[: model.expanded])
        here = self._features.of(points[: model.expanded])
        # The value is linear, so each pair needs only the mean features of what follows it.
        following = np.zeros((len(model.rewards), here.shape[1]))
        for first in range(0, len(model.edge_pairs), _CHUNK):
            edges = slice(first, first + _CHUNK)
            pairs, starts = np.unique(model.edge_pairs[edges], return_index=True)
            weighted = self._features.of(points[model.edge_targets[edges]]) * model.edge_chances[edges, None]
            following[pairs] += np.add.reduceat(weighted, starts)
        ridge = _RIDGE * len(here) * np.diag(np.arange(here.shape[1]) > 0)
        regression = np.linalg.solve(here.T @ here + ridge, here.T)
        targets = model.best(model.final_rewards)
        self._weights = [regression @ targets]
        for _ in range(min(self._problem.horizon - 2, _MOST_ITERATIONS)):
            # The fit overshoots here and there. Taking the best action would feed on that, without bound.
            later = np.clip(following @ self._weights[-1], min(0, targets.min()), max(0, targets.max()))
            targets = model.best(model.rewards + model.discount * later)
            self._weights.append(regression @ targets)


def successors(outcomes: Sequence[Outcome]) -> list[State]:
    return list(dict.fromkeys(state for outcome in outcomes for state in outcome.chances))


def backed_up(outcome: Outcome, later: dict[State, float], left: int, discount: float) -> float:
    if left == 1:
        return outcome.final_reward
    return outcome.reward + discount * sum(
        [chance * later[state] for state, chance in outcome.chances.items()]
    )


def fit_value(problem: Problem, steps: int) -> FittedValue:
    """Plays with the value so far, expands each state on the way, and fits again."""
    model, luck, chooser = problem.model, problem.luck, np.random.default_rng(0)
    expanded: dict[State, list[Outcome]] = {}
    value, episodes = FittedValue(problem, expanded), count()
    for exploration in _EXPLORATION:
        limit, visits = model.steps + steps // len(_EXPLORATION), 0
        while model.steps < limit and visits < _MOST_STATES // len(_EXPLORATION):
            state = problem.timeless(problem.starts[next(episodes) % len(problem.starts)])
            for left in range(problem.horizon, 0, -1):
                visits += 1
                if state not in expanded:  # each state has other draws, whose errors the fit averages out
                    first = _DRAWS * chooser.integers(MOST_DRAWS // _DRAWS) * luck.is_random
                    expanded[state] = value.expand(state, left, luck.scenarios[first : first + _DRAWS])
                if not (outcomes := expanded[state]):
                    break
                explores = chooser.random() < exploration
                chosen = (
                    chooser.integers(len(outcomes)) if explores else np.argmax(value.worths(outcomes, left))
                )
                scenario = luck.scenarios[chooser.integers(len(luck.scenarios))]
                _, after = model.sample(state, outcomes[chosen].action, [scenario])
                if not after:
                    break
                state = problem.timeless(*after)
        value = FittedValue(problem, expanded)
    return value
