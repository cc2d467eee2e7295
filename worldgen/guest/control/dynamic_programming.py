"""Where the reachable states are few: samples them all, and solves that model by backward induction."""

from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np

from .model import Rewind, State
from .sampled_model import SampledModel
from .scenarios import Luck
from .survey import Method, Outcome, Problem

_COUNTING_DRAWS = 4
_LEAST_DRAWS = 12  # with fewer, a fitted value does better, since it pools the draws of many states
_MOST_PAIRS = 200_000
_MOST_VALUES = 10_000_000  # over all the steps left; further ahead, the last ones serve


class Solution:
    """The expected return from each state, for each number of steps left."""

    def __init__(self, problem: Problem, expanded: dict[State, list[Outcome]], horizon: int) -> None:
        self._model = model = SampledModel(expanded, problem.discount)
        self.outcomes, self.states = expanded, len(expanded)
        frontier = np.zeros(len(model.index) - model.expanded)  # it lies beyond the horizon
        self._values = [np.append(model.best(model.final_rewards), frontier)]
        self._sight = _steps_to_frontier(model)
        can_end = model.expected(np.ones(len(model.index))).min() < 1 - 1e-9
        while len(self._values) < min(horizon - 1, _MOST_VALUES // len(model.index)):
            worths = model.rewards + model.discount * model.expected(self._values[-1])
            self._values.append(np.append(model.best(worths), frontier))
            change = self._values[-1] - self._values[-2]
            # Where no episode ends, a change that is the same for all states alters no choice.
            if (np.abs(change).max() if can_end else np.ptp(change)) <= 1e-9 * problem.typical_reward:
                break

    def knows(self, state: State, left: int) -> bool:
        """Near the frontier it sees too little of what is left."""
        return state in self.outcomes and self._sight[self._model.index[state]] >= left / 2

    def values(self, state: State, left: int) -> list[tuple[Any, float]]:
        left = int(min(left, self._sight[self._model.index[state]]))
        if left == 1:
            return [(one.action, one.final_reward) for one in self.outcomes[state]]
        later, index = self._values[min(left - 1, len(self._values)) - 1], self._model.index
        return [
            (action, reward + self._model.discount * sum(p * later[index[to]] for to, p in chances.items()))
            for action, reward, chances, _ in self.outcomes[state]
        ]


def _steps_to_frontier(model: SampledModel) -> Any:
    """For each state, the most steps left for which its value is exact; infinite if no way leads there."""
    steps = np.where(np.arange(len(model.index)) < model.expanded, np.inf, 0)
    for distance in count(1):
        leads_there = model.best(model.expected(steps == distance - 1)) > 0
        if not (new := np.flatnonzero(leads_there & np.isinf(steps[: model.expanded]))).size:
            break
        steps[new] = distance
    return steps


class DynamicProgramming:
    """A state that the sample reached late or never is solved for afresh, or else left to `fallback`."""

    def __init__(
        self, problem: Problem, solution: Solution, draws: int, steps: int, fallback: Method
    ) -> None:
        self._problem, self._steps, self._fallback = problem, steps, fallback
        self.solution, self.draws = solution, draws
        self.begin()

    def begin(self) -> None:
        self._latest: Solution | None = self.solution  # None once solving afresh has proved too much
        self._fallback.begin()

    def values(self, state: State, left: int, also: Sequence[Any] = ()) -> list[tuple[Any, float]]:
        problem, timeless = self._problem, self._problem.timeless(state)
        if self.solution.knows(timeless, left):
            return self.solution.values(timeless, left)
        if self._latest and not self._latest.knows(timeless, left):
            scenarios = problem.luck.scenarios[: self.draws]
            known = self.solution.outcomes
            expanded = _reachable(problem, [timeless], left, scenarios, self._steps, known)
            self._latest = Solution(problem, expanded, left) if expanded else None
        return (
            self._latest.values(timeless, left) if self._latest else self._fallback.values(state, left, also)
        )


def solve(problem: Problem, steps: int, fallback: Method) -> DynamicProgramming | None:
    """Returns None if the states are too many to sample in about that many steps."""
    if problem.is_continuous or not problem.is_listed:
        return None
    starts, before = [*map(problem.timeless, problem.starts)], problem.model.steps
    few = problem.luck.scenarios[:_COUNTING_DRAWS]
    allowed = steps * _COUNTING_DRAWS // _LEAST_DRAWS
    if not (expanded := _reachable(problem, starts, problem.horizon, few, allowed, {})):
        return None
    steps_a_draw = (problem.model.steps - before) // len(few)
    if not problem.luck.is_random:  # chance may lie in wait where random play never came
        cases = [(state, outcome.action) for state, outcomes in expanded.items() for outcome in outcomes]
        problem.luck = Luck(problem.model, cases)
    scenarios = problem.luck.scenarios[: max(_LEAST_DRAWS, steps // steps_a_draw)]
    # More draws reach more states. If those are too many, fewer draws have to do.
    while problem.luck.is_random:
        if expanded := _reachable(problem, starts, problem.horizon, scenarios, 2 * steps, {}):
            break
        if len(scenarios := scenarios[: len(scenarios) // 4]) < _LEAST_DRAWS:
            return None
    return DynamicProgramming(
        problem, Solution(problem, expanded, problem.horizon), len(scenarios), steps, fallback
    )


def _reachable(
    problem: Problem,
    roots: Sequence[State],
    depth: int,
    scenarios: Sequence[Rewind],
    steps: int,
    known: dict[State, list[Outcome]],
) -> dict[State, list[Outcome]]:
    """Expands every state within the depth. Returns nothing if that takes more than the steps."""
    expanded: dict[State, list[Outcome]] = {}
    limit, pairs, layer = problem.model.steps + steps, 0, dict.fromkeys(roots)
    for _ in range(depth):
        for state in layer:
            expanded[state] = known.get(state) or problem.outcomes(state, problem.actions(state), scenarios)
            pairs += len(expanded[state])
            if problem.model.steps > limit or pairs > _MOST_PAIRS:
                return {}
        following = (after for state in layer for outcome in expanded[state] for after in outcome.chances)
        layer = dict.fromkeys(after for after in following if after not in expanded)
    return expanded
