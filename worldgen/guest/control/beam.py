"""Plans over listed actions: a beam search that merges equal states, then value iteration on its graph.

The beam keeps the best returns and, among equals, the states that lie farthest apart. That finds rewards
which random play never reaches, and so which no fitted value knows of. The last step's best plan stays in
the beam, so that a narrow way to safety is not lost once it has been found. A beam that sees neither a
reward nor an ending narrows, to see farther.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .features import Columns
from .model import State
from .survey import Problem

_WIDTH, _LEAST_WIDTH = 16, 4
_DISCOUNT = 0.99  # at most
_SWEEPS = 200
_DRAWS = 16
_MOST_COMPARED = 512


@dataclass(slots=True, eq=False)
class _Node:
    state: State
    gained: float  # on the path that found it
    value: float
    outcomes: "list[tuple[float, list[tuple[float, _Node]]]]" = field(default_factory=list)  # by action

    def worths(self) -> list[float]:
        worths = []
        for worth, children in self.outcomes:
            for weight, child in children:
                worth += weight * child.value
            worths.append(worth)
        return worths

    def after(self, choice: int) -> "_Node | None":
        """Returns the likeliest state after the action, if there is such an action and it goes on."""
        if choice >= len(self.outcomes):
            return None
        return max(self.outcomes[choice][1], key=lambda child: child[0], default=(0, None))[1]


class Beam:
    def __init__(self, problem: Problem, budget: int) -> None:
        self._problem, self._budget = problem, budget
        self._discount = min(problem.discount, _DISCOUNT)
        self._columns = Columns(problem.visited)
        self.begin()

    def begin(self) -> None:
        self._plan: list[int] = []  # what is left of the last best one, as places in each list of actions
        self._width = _WIDTH

    def values(self, state: State, left: int, also: Sequence[Any] = ()) -> list[tuple[Any, float]]:
        model, root = self._problem.model, _Node(state, 0.0, 0.0)
        nodes, layer, expanded = {state: root}, [root], list[_Node]()
        limit, depth = model.steps + self._budget, 0
        planned: _Node | None = root
        while layer and depth < left:
            beam = self._choose_beam(layer) if model.steps < limit else []
            if planned and not planned.outcomes and planned not in beam:
                beam = [*beam, planned]
            layer = [child for node in beam for child in self._expand(node, nodes)]
            planned = planned.after(self._plan[depth]) if planned and depth < len(self._plan) else None
            expanded += beam
            depth += 1
        for node in layer if depth == left else ():
            node.value = 0.0
        if depth == left and _has_merged(expanded, nodes):
            _back_up_by_steps(list(nodes.values()), left)
        else:
            self._back_up(expanded)
        self._plan = _best_plan(root)[1:]
        if depth < left and _are_all_alike(expanded):  # nothing is in sight, so look farther
            self._width = max(_LEAST_WIDTH, self._width // 2)
        return list(zip(self._problem.actions(state), root.worths(), strict=True))

    def _choose_beam(self, layer: list[_Node]) -> list[_Node]:
        if len(layer) <= self._width:
            return layer
        cut = sorted([node.gained for node in layer])[-self._width]
        better = [node for node in layer if node.gained > cut]
        equal = [node for node in layer if node.gained == cut][:_MOST_COMPARED]
        points = self._columns.of([node.state for node in equal])
        return better + [equal[index] for index in _spread(points, self._width - len(better))]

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
                value = max(node.worths(), default=0.0)
                change, node.value = max(change, abs(value - node.value)), value
            if change < 1e-6:
                return


def _has_merged(expanded: list[_Node], nodes: dict[State, _Node]) -> bool:
    """Whether two ways lead to one state, which may then be met with more or fewer steps left."""
    return sum(len(children) for node in expanded for _, children in node.outcomes) >= len(nodes)


def _back_up_by_steps(nodes: list[_Node], left: int) -> None:
    """Backward induction, so that a loop does not pay beyond the episode's end."""
    guesses = [node.value for node in nodes]
    for node in nodes:
        node.value = 0.0
    for _ in range(left - 1):
        values = [max(node.worths(), default=guess) for node, guess in zip(nodes, guesses, strict=True)]
        for node, value in zip(nodes, values, strict=True):
            node.value = value


def _are_all_alike(expanded: list[_Node]) -> bool:
    """Whether every step had the same reward, and none ended the episode."""
    return len({(reward, not children) for node in expanded for reward, children in node.outcomes}) == 1


def _best_plan(root: _Node) -> list[int]:
    plan, seen = [], set[_Node]()
    node: _Node | None = root
    while node and node.outcomes and node not in seen:
        seen.add(node)
        worths = node.worths()
        plan.append(worths.index(max(worths)))
        node = node.after(plan[-1])
    return plan


def _spread(points: Any, count: int) -> list[int]:
    """Farthest-point sampling, from the most central state."""
    points = points - points.mean(axis=0)
    points /= np.sqrt((points**2).mean(axis=0)) + 1e-12
    squares = (points**2).sum(axis=1)
    distances = squares[:, None] + squares - 2 * points @ points.T
    np.fill_diagonal(distances, -1)  # so that no state is chosen twice
    chosen = [int(squares.argmin())]
    nearest = distances[chosen[0]]
    for _ in range(min(count, len(points)) - 1):
        chosen.append(int(nearest.argmax()))
        nearest = np.minimum(nearest, distances[chosen[-1]])
    return chosen
