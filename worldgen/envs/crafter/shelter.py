"""Finds, digs or builds a closed room of two cells."""

import math
from typing import NamedTuple

from worldgen.envs.crafter.routes import WAYS, Route, Routes
from worldgen.envs.crafter.view import Cell, distance
from worldgen.envs.crafter.walker import Walker

_LARGEST_ROOM = 8  # cells
_FURTHEST = 30  # steps
_WALL_STEPS = 5  # to walk round to a gap and fill it
_ARROW_RANGE = 8


class Site(NamedTuple):
    """The player walks through the door to the back, and one step out again, so as to face the door."""

    door: Cell
    inward: Cell

    @property
    def front(self) -> Cell:
        return self.door + self.inward

    @property
    def back(self) -> Cell:
        return self.door + 2 * self.inward

    @property
    def walls(self) -> list[Cell]:
        front, back, across = self.front, self.back, self.inward * 1j
        return [back + self.inward, back + across, back - across, front + across, front - across]


class Shelters:
    """Serves one step."""

    def __init__(self, walker: Walker) -> None:
        self._walker, self._memory, self._terrain = walker, walker.memory, walker.terrain
        self._solid = set(self._memory.cells) - self._terrain.walkable
        shooters = (
            cell for cell, kind in self._memory.creatures.items() if walker.rulebook.harm(f"shot_by_{kind}")
        )
        if walker.threats.in_line or any(
            distance(cell, self._memory.position) <= _ARROW_RANGE for cell in shooters
        ):
            self._solid -= self._terrain.building_ground  # what can be built on is flat, and stops no arrow

    def is_enclosed(self) -> bool:
        """Says whether the player is alone in a small room with no way in."""
        memory = self._memory
        room, pending = {memory.position}, [memory.position]
        while pending and len(room) <= _LARGEST_ROOM:
            cell = pending.pop()
            for beside in (cell + way for way in WAYS):
                if beside not in room and memory.ground.get(beside) not in self._solid:
                    room.add(beside)
                    pending.append(beside)
        return not pending and room.isdisjoint(memory.in_sight)

    def best_site(self) -> tuple[Site | None, float]:
        """Returns the site with the steps that it takes."""
        best, least = None, float(_FURTHEST)
        for cost, door in self._walker.routes.nearest_first() if self._terrain.building_ground else ():
            if cost + 2 >= least:
                break
            for site in (Site(door, way) for way in WAYS):
                if (total := cost + self.work(site)) < least:
                    best, least = site, total
        return best, least

    def work(self, site: Site) -> float:
        """Returns the steps from the door to being walled in, or infinity if that cannot be done."""
        memory, terrain, routes = self._memory, self._terrain, self._walker.routes
        if (digging := routes.cost(site.front) + routes.cost(site.back)) == math.inf:
            return digging
        gaps, door = self._gaps(site), terrain.cleared(memory.ground[site.door])
        # Digging may itself give what the door takes.
        will_dig = any(memory.ground[cell] in terrain.clearing for cell in (site.door, site.front, site.back))
        can_build = terrain.building_ground.issuperset([door, *map(memory.kind_at, gaps)])
        has_enough = terrain.walls_at_hand > len(gaps) or (will_dig and not gaps)
        return digging + _WALL_STEPS * len(gaps) if can_build and has_enough else math.inf

    def build(self, site: Site) -> str | None:
        """Returns the next command toward being walled in at the site, or None if there is no way."""
        walker, memory = self._walker, self._memory
        here, gaps = memory.position, self._gaps(site)
        standing = dict.fromkeys(set(site.walls) - gaps, math.inf)
        routes = Routes(memory, self._terrain, walker.threats.risks(self._terrain.walkable) | standing)
        if gaps:
            route = routes.to_face(gaps, limit=_FURTHEST)
            if route is None or route.target is None:
                return None
            return routes.command(route) or self._terrain.wall_for(memory.ground[route.target])
        if here == site.front and memory.ahead == site.door:
            return self._terrain.wall_for(memory.kind_at(site.door))
        if following := {site.door: [site.front], site.front: [site.back], site.back: [site.front]}.get(here):
            return routes.command(Route(0, tuple(following)))
        route = routes.to_stand(lambda cell: cell == site.door, 2 * _FURTHEST)
        return routes.command(route) if route else None

    def _gaps(self, site: Site) -> set[Cell]:
        return {cell for cell in site.walls if self._memory.ground.get(cell) not in self._solid}
