"""Cheapest ways over the remembered map, by Dijkstra's algorithm."""

import heapq
import math
from collections.abc import Callable, Container, Iterator, Mapping
from itertools import count
from typing import NamedTuple

from worldgen.envs.crafter.memory import Memory
from worldgen.envs.crafter.terrain import Terrain
from worldgen.envs.crafter.view import DIRECTIONS, Cell
from worldgen.envs.crafter.words import MOVE_TOWARD

WAYS = tuple(DIRECTIONS.values())


class Route(NamedTuple):
    cost: float
    cells: tuple[Cell, ...]  # to enter, in order
    target: Cell | None = None  # to face at the end


class Routes:
    """One search from the player's cell, which goes only as far as its questions need."""

    def __init__(self, memory: Memory, terrain: Terrain, risks: Mapping[Cell, float]) -> None:
        self._memory, self._terrain, self._risks = memory, terrain, risks
        self._settled: list[tuple[float, Cell]] = []
        self._parents: dict[Cell, Cell] = {}
        self._search = self._dijkstra()

    def nearest_first(self, limit: float = math.inf) -> Iterator[tuple[float, Cell]]:
        """Yields the cells that can be reached, with the cost of each."""
        for index in count():
            if index == len(self._settled):
                if (reached := next(self._search, None)) is None:
                    return
                self._settled.append(reached)
            if self._settled[index][0] > limit:
                return
            yield self._settled[index]

    def path(self, cell: Cell) -> tuple[Cell, ...]:
        cells = []
        while cell != self._memory.position:
            cells.append(cell)
            cell = self._parents[cell]
        return tuple(reversed(cells))

    def to_stand(self, is_right: Callable[[Cell], bool], limit: float = math.inf) -> Route | None:
        found = (Route(cost, self.path(cell)) for cost, cell in self.nearest_first(limit) if is_right(cell))
        return next(found, None)

    def to_face(
        self, targets: Container[Cell], stands: Container[Cell] | None = None, limit: float = math.inf
    ) -> Route | None:
        """Finds the way to face one of the targets, from one of the `stands`.

        A turn toward a free cell is also a step into it, so such a cell is faced by walking up to it.
        """
        memory, best = self._memory, None
        if memory.ahead in targets and (stands is None or memory.position in stands):
            return Route(0, (), memory.ahead)
        for cost, cell in self.nearest_first(limit):
            if best and best.cost <= cost + 1:
                break
            for way in WAYS:
                beside, beyond = cell + way, cell + 2 * way
                if beside in targets and self.blocks(beside) and (stands is None or cell in stands):
                    route = Route(cost + 1, self.path(cell), beside)
                elif beyond in targets and (stands is None or beside in stands):
                    route = Route(cost + self.cost(beside), (*self.path(cell), beside), beyond)
                else:
                    continue
                if route.cost < (best.cost if best else math.inf):
                    best = route
        return best

    def command(self, route: Route) -> str | None:
        """Returns the next command along the route, or None at its end."""
        memory = self._memory
        cell = route.cells[0] if route.cells else route.target
        if cell is None or (not route.cells and cell == memory.ahead):
            return None
        if cell == memory.ahead and (action := self._terrain.clearing.get(memory.ground[cell])):
            return "do" if action.startswith("collect") else action
        return MOVE_TOWARD[cell - memory.position]

    def blocks(self, cell: Cell) -> bool:
        return self._memory.kind_at(cell) not in self._terrain.walkable

    def is_clear(self, cell: Cell) -> bool:
        return cell not in self._risks and self.cost(cell) < math.inf

    def cost(self, cell: Cell) -> float:
        """Returns the cost of entering the cell."""
        material = self._memory.ground.get(cell, "")
        return self._terrain.costs.get(material, math.inf) + self._risks.get(cell, 0)

    def _dijkstra(self) -> Iterator[tuple[float, Cell]]:
        ties = count(1)
        queue, seen = [(0.0, 0, self._memory.position)], {self._memory.position}
        while queue:
            cost, _, cell = heapq.heappop(queue)
            yield cost, cell
            # A cell costs the same from every side, so the first way that is found to it is the cheapest.
            for way in WAYS:
                if (beside := cell + way) not in seen:
                    seen.add(beside)
                    if (total := cost + self.cost(beside)) < math.inf:
                        self._parents[beside] = cell
                        heapq.heappush(queue, (total, next(ties), beside))
