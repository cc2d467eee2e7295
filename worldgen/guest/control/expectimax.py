"""Searches a tree of decisions and chance nodes, with a fitted value at its leaves.

Equal states merge, and a node's samples are kept for the episode's later steps. The tree grows by whole
layers, since the fitted value's error would favour the actions that were searched less deeply, or more.
"""

from collections.abc import Sequence
from typing import Any

from .fitted_value import FittedValue, backed_up, successors
from .model import State
from .survey import Outcome, Problem

_MOST_ROOT_DRAWS = 128
_DEEPER_DRAWS = 16
_MOST_KEPT = 20_000
_DEEPEST = 12


class Expectimax:
    def __init__(self, problem: Problem, value: FittedValue, budget: int) -> None:
        self._problem, self._value, self._budget = problem, value, budget
        self.begin()

    def begin(self) -> None:
        self._kept: dict[State, list[Outcome]] = {}

    def values(self, state: State, left: int, also: Sequence[Any] = ()) -> list[tuple[Any, float]]:
        problem, state = self._problem, self._problem.timeless(state)
        limit = problem.model.steps + self._budget
        width = (
            problem.space.most_tried
            if problem.space and not problem.is_listed
            else len(problem.actions(state))
        )
        width = max(1, width) * (2 if problem.clock and problem.clock.has_final_reward else 1)
        scenarios = problem.luck.scenarios[: max(1, min(_MOST_ROOT_DRAWS, self._budget // width))]
        root = self._value.expand(state, left, scenarios)
        root += problem.outcomes(state, [] if problem.is_listed else also, scenarios)
        layers, leaves = self._grow(root, left, limit, width)
        later = dict(zip(leaves, self._value.of(leaves, left - 1 - len(layers)).tolist(), strict=True))
        for depth, layer in reversed(list(enumerate(layers, 1))):
            later = {
                node: max(
                    (backed_up(one, later, left - depth, problem.discount) for one in self._kept[node]),
                    default=0,
                )
                for node in layer
            }
        return [(outcome.action, backed_up(outcome, later, left, problem.discount)) for outcome in root]

    def _grow(
        self, root: list[Outcome], left: int, limit: int, width: int
    ) -> tuple[list[list[State]], list[State]]:
        """Returns the layers below the root that the budget lets it expand, and the leaves below those."""
        problem, layers, leaves = self._problem, list[list[State]](), successors(root)
        scenarios = problem.luck.scenarios[:_DEEPER_DRAWS]
        if len(self._kept) > _MOST_KEPT:
            self.begin()
        while problem.is_listed and leaves and len(layers) < min(left - 1, _DEEPEST):
            new = [state for state in leaves if state not in self._kept]
            if (
                problem.model.steps + len(new) * width * len(scenarios) > limit
                or len(leaves) * width > self._budget
            ):
                break
            self._kept |= {state: problem.outcomes(state, problem.actions(state), scenarios) for state in new}
            layers.append(leaves)
            leaves = successors([outcome for state in leaves for outcome in self._kept[state]])
        return layers, leaves
