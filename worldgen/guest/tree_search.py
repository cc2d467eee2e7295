"""Plans over discrete actions: a beam search that merges equal states, then value iteration on its graph.

Merging lets it cover a small world whole. In a large one, the beam keeps the best returns and, among
equals, the states that lie farthest apart, which finds rewards that random rollouts do not reach.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .planning import Model
from .values import fields, plain

_WIDTH = 16
_DISCOUNT = 0.99
_SWEEPS = 200
_RANDOM_DRAWS = 16  # of each action, once the model has shown that it is random


@dataclass(slots=True)
class _Node:
    state: Any
    gained: float  # on the path that found it
    value: float
    outcomes: "list[list[tuple[float, _Node]]]" = field(
        default_factory=list
    )  # rewards and successors by action


class TreeSearch:
    def __init__(self, model: Model, actions: Sequence[int], budget: int) -> None:
        self._model, self._actions, self._budget = model, actions, budget
        self._draws = 1
        self._end = _Node(None, 0.0, 0.0)

    def act(self, state: Any) -> int:
        root = _Node(state, 0.0, 0.0)
        nodes = {repr(state): root}
        layer, expanded = self._expand(root, nodes, 4 * self._draws), [root]
        if self._draws == 1 and any(
            len({(gain, id(to)) for gain, to in drawn}) > 1 for drawn in root.outcomes
        ):
            self._draws = _RANDOM_DRAWS
            return self.act(state)
        while layer and len(expanded) * len(self._actions) * self._draws < self._budget:
            beam = _choose_beam(layer)
            layer = [child for node in beam for child in self._expand(node, nodes, self._draws)]
            expanded += beam
        _back_up(expanded)
        return self._actions[int(np.argmax([_worth(drawn) for drawn in root.outcomes]))]

    def _expand(self, node: _Node, nodes: dict[str, _Node], draws: int) -> list[_Node]:
        """Tries every action, and returns the states that are new."""
        new = []
        for action in self._actions:
            drawn = []
            for _ in range(draws):
                self._model.set_state(node.state)
                state, reward, done = self._model.step(action)
                state = plain(state)
                child = self._end if done else nodes.get(key := repr(state))
                if child is None:
                    # Until a state is expanded, assume that its costs go on for ever and its gains stop.
                    child = nodes[key] = _Node(state, node.gained + reward, min(reward, 0) / (1 - _DISCOUNT))
                    new.append(child)
                drawn.append((reward, child))
            node.outcomes.append(drawn)
        return new


def _choose_beam(layer: list[_Node]) -> list[_Node]:
    if len(layer) <= _WIDTH:
        return layer
    cut = sorted(node.gained for node in layer)[-_WIDTH]
    better = [node for node in layer if node.gained > cut]
    equal = [node for node in layer if node.gained == cut]
    return better + [equal[index] for index in _spread([node.state for node in equal], _WIDTH - len(better))]


def _spread(states: list[Any], count: int) -> list[int]:
    """Farthest-point sampling, from the most central state."""
    try:
        points = np.array(states, dtype=float).reshape(len(states), -1)
    except (TypeError, ValueError):
        numbers = [
            {name: leaf for name, leaf in fields(at) if isinstance(leaf, int | float)} for at in states
        ]
        points = np.array([[row.get(name, 0) for name in numbers[0]] for row in numbers], dtype=float)
    points = np.nan_to_num((points - points.mean(axis=0)) / (points.std(axis=0) + 1e-12))
    distances = ((points[:, None] - points) ** 2).sum(axis=2)
    np.fill_diagonal(distances, -1)  # so that no state is chosen twice
    chosen = [int(distances.sum(axis=0).argmin())]
    nearest = distances[chosen[0]]
    while len(chosen) < min(count, len(states)):
        chosen.append(int(nearest.argmax()))
        nearest = np.minimum(nearest, distances[chosen[-1]])
    return chosen


def _back_up(expanded: list[_Node]) -> None:
    for _ in range(_SWEEPS):
        change = 0.0
        for node in reversed(expanded):
            value = max(map(_worth, node.outcomes))
            change, node.value = max(change, abs(value - node.value)), value
        if change < 1e-6:
            return


def _worth(drawn: list[tuple[float, _Node]]) -> float:
    return sum([reward + _DISCOUNT * child.value for reward, child in drawn]) / len(drawn)
