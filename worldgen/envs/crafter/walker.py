"""Sizes up the player's surroundings once a step, and follows routes through them."""

from collections.abc import Callable, Container, Hashable, Set

from worldgen.envs.crafter.memory import AROUND, Memory
from worldgen.envs.crafter.routes import WAYS, Route, Routes
from worldgen.envs.crafter.scouting import prior_of, scout
from worldgen.envs.crafter.terrain import Terrain
from worldgen.envs.crafter.threats import Threats
from worldgen.envs.crafter.view import Cell, distance
from worldgen.envs.crafter.words import STATIONS, TERRAIN
from worldgen.envs.rulebook import Rulebook

_ROOM_ENOUGH = 30  # cells
_LAST_CELLS = 5  # of a route, which are searched afresh at each step, since a nearer target may have shown


class Walker:
    """Call `look` before anything else in a new scene."""

    def __init__(self, memory: Memory, rulebook: Rulebook) -> None:
        self.memory, self.rulebook = memory, rulebook
        self._looked_at = -1
        self._terrain_basis: object = None
        self._kept: dict[Hashable, Route] = {}  # the routes of the step before, by their purpose
        self._taken: dict[Hashable, Route] = {}

    def look(self) -> None:
        memory, rulebook = self.memory, self.rulebook
        basis = rulebook.rules, rulebook.scene.values, set(rulebook.barred)
        if basis != self._terrain_basis:
            self.terrain, self._terrain_basis = Terrain(rulebook), basis
        elif self._looked_at == memory.steps:
            return
        self._kept, self._taken = self._taken if self._looked_at == memory.steps - 1 else {}, {}
        self._looked_at, self.threats = memory.steps, Threats(memory, rulebook)
        self.routes = Routes(memory, self.terrain, self.threats.risks(self.terrain.walkable))

    def cells_of(self, kind: str) -> Set[Cell]:
        memory = self.memory
        if kind in TERRAIN:
            fences = {cell + way for cell, it in memory.creatures.items() if it == "plant" for way in WAYS}
            return memory.cells[kind] - memory.creatures.keys() - fences
        return {cell for cell, its_kind in memory.creatures.items() if its_kind == kind}

    def workplaces(self) -> dict[Cell, set[str]]:
        """Returns the cells that are next to a station, with the stations."""
        memory = self.memory
        cells = (at + offset for station in STATIONS for at in memory.cells[station] for offset in AROUND)
        found = {
            cell: memory.stations_by(cell) for cell in cells if memory.ground.get(cell) in self.terrain.costs
        }
        return {cell: stations for cell, stations in found.items() if stations}

    def ways_out(self) -> set[Cell]:
        """Returns the cells within two steps whose blocking would shut the player in."""
        here = self.memory.position
        close = {here + one + other for one in WAYS for other in (0, *WAYS)} - {here}
        return {cell for cell in close if self._is_shut_in_by(cell)}

    def to_face(self, purpose: Hashable, targets: Container[Cell]) -> Route | None:
        kept = self._rest_of(purpose, _LAST_CELLS)
        return self._take(purpose, kept if kept and kept.target in targets else self.routes.to_face(targets))

    def to_stand(self, purpose: Hashable, is_right: Callable[[Cell], bool]) -> Route | None:
        return self._take(purpose, self._rest_of(purpose, _LAST_CELLS) or self.routes.to_stand(is_right))

    def explore(self, kind: str) -> str | None:
        """Returns the next command in search of a kind of thing, or None if all in reach has been seen."""
        purpose, prior = ("explore", kind), prior_of(self.rulebook.knowledge, kind)
        route = self._take(purpose, self._rest_of(purpose, 1) or scout(self.memory, self.routes, prior))
        return self.routes.command(route) if route else None

    def _is_shut_in_by(self, blocked: Cell) -> bool:
        ground, crossable = self.memory.ground, self.terrain.costs
        if ground.get(blocked) not in crossable:
            return False
        room, pending = {blocked, self.memory.position}, [self.memory.position]
        while pending and len(room) < _ROOM_ENOUGH:
            cell = pending.pop()
            beside = {cell + way for way in WAYS if ground.get(cell + way) in crossable} - room
            room |= beside
            pending += beside
        return not pending

    def _take(self, purpose: Hashable, route: Route | None) -> Route | None:
        if route:
            self._taken[purpose] = route
        return route

    def _rest_of(self, purpose: Hashable, least_cells: int) -> Route | None:
        """Returns what is left of the last step's route, if it is still good. That spares a long search."""
        route, here = self._kept.get(purpose), self.memory.position
        if route is None:
            return None
        cells = route.cells[1:] if route.cells[:1] == (here,) else route.cells
        if len(cells) < least_cells or distance(cells[0], here) != 1:
            return None
        is_clear = all(self.routes.is_clear(cell) for cell in cells[:_LAST_CELLS])
        return route._replace(cells=cells) if is_clear else None
