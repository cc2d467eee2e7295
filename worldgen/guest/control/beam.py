"""Plans over listed actions: a beam search that merges equal states, then value iteration on its graph.

The beam keeps the best returns and, among equals, the states that lie farthest apart. That finds rewards
which random play never reaches, and so which no fitted value knows of.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .features import Columns
from .model import State
from .survey import Problem

_WIDTH = 16
_DISCOUNT = 0.99  # at most
_SWEEPS = 200
_DRAWS = 16


@dataclass(slots=True)
class _Node:
    state: State
    gained: float  # on the path that found it
    value: float
    outcomes: "list[tuple[float, list[tuple[float, _Node]]]]" = field(default_factory=list)  # by action


class Beam:
    def __init__(self, problem: Problem, budget: int) -> None:
        self._problem, self._budget = problem, budget
        self._discount = min(problem.discount, _DISCOUNT)

    def begin(self) -> None:
        """Keeps nothing between steps."""

    def values(self, state: State, left: int, also: Sequence[Any] = ()) -> list[tuple[Any, float]]:
        model, root = self._problem.model, _Node(state, 0.0, 0.0)
        nodes, layer, expanded = {state: root}, [root], list[_Node]()
        limit = model.steps + self._budget
        while layer and left and model.steps < limit:
            beam = _choose_beam(layer)
            layer = [child for node in beam for child in self._expand(node, nodes)]
            expanded += beam
            left -= 1
        for node in layer if not left else ():
            node.value = 0.0
        self._back_up(expanded)
        return list(zip(self._problem.actions(state), self._worths(root), strict=True))

    def _expand(self, node: _Node, nodes: dict[State, _Node]) -> list[_Node]:
        """Tries every action, and returns the states that are new."""
        problem, new = self._problem, []
        scenarios = problem.luck.scenarios[:_DRAWS]
        for action in problem.actions(node.state):
            reward, chances = problem.model.sample(node.state, action, scenarios)
            children = []
            for state, chance in chances.items():
                if (child := nodes.get(state)) is None:
                    # Until a state is expanded, assume that its costs go on for ever and its gains stop.
                    value = reward / (1 - self._discount) if reward < 0 else 0.0
                    new.append(child := _Node(state, node.gained + reward, value))
                    nodes[state] = child
                children.append((chance * self._discount, child))
            node.outcomes.append((reward, children))
        return new

    def _back_up(self, expanded: list[_Node]) -> None:
        for _ in range(_SWEEPS):
            change = 0.0
            for node in reversed(expanded):
                value = max(self._worths(node), default=0.0)
                change, node.value = max(change, abs(value - node.value)), value
            if change < 1e-6:
                return

    @staticmethod
    def _worths(node: _Node) -> list[float]:
        worths = []
        for worth, children in node.outcomes:
            for weight, child in children:
                worth += weight * child.value
            worths.append(worth)
        return worths


def _choose_beam(layer: list[_Node]) -> list[_Node]:
    if len(layer) <= _WIDTH:
        return layer
    cut = sorted(node.gained for node in layer)[-_WIDTH]
    better = [node for node in layer if node.gained > cut]
    equal = [node for node in layer if node.gained == cut]
    return better + [equal[index] for index in _spread([node.state for node in equal], _WIDTH - len(better))]


def _spread(states: list[State], count: int) -> list[int]:
    """Farthest-point sampling, from the most central state."""
    states = states[:512]
    points = Columns(states[:1]).of(states)
    points = (points - points.mean(axis=0)) / (points.std(axis=0) + 1e-12)
    distances = ((points[:, None] - points) ** 2).sum(axis=2)
    np.fill_diagonal(distances, -1)  # so that no state is chosen twice
    chosen = [int(distances.sum(axis=0).argmin())]
    nearest = distances[chosen[0]]
    while len(chosen) < min(count, len(states)):
        chosen.append(int(nearest.argmax()))
        nearest = np.minimum(nearest, distances[chosen[-1]])
    return chosen
