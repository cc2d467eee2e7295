"""Finds or digs a closed room of two cells, and walls up its door."""

from typing import NamedTuple

from worldgen.envs.crafter.memory import Memory
from worldgen.envs.crafter.routes import WAYS, Route, Routes
from worldgen.envs.crafter.terrain import Terrain
from worldgen.envs.crafter.view import Cell

_LARGEST_ROOM = 8
_FURTHEST = 30


class Site(NamedTuple):
    """The player walks through the door to the back, and one step out again, so as to face the door."""

    door: Cell
    inward: Cell
    cost: float

    @property
    def front(self) -> Cell:
        return self.door + self.inward

    @property
    def back(self) -> Cell:
        return self.door + 2 * self.inward


def is_enclosed(memory: Memory, terrain: Terrain) -> bool:
    """Says whether the player is alone in a small room with no way in."""
    room, pending = {memory.position}, [memory.position]
    while pending and len(room) <= _LARGEST_ROOM:
        cell = pending.pop()
        for beside in (cell + way for way in WAYS):
            if beside not in room and not _is_wall(memory, terrain, beside):
                room.add(beside)
                pending.append(beside)
    return not pending and room.isdisjoint(memory.in_sight)


def find_site(memory: Memory, terrain: Terrain, routes: Routes) -> Site | None:
    best: Site | None = None
    for cost, door in routes.nearest_first(_FURTHEST) if terrain.walls else ():
        if best and best.cost <= cost:
            break
        for way in WAYS:
            site = Site(door, way, cost + routes.cost(door + way) + routes.cost(door + 2 * way))
            if site.cost < (best.cost if best else _FURTHEST) and is_sound(memory, terrain, site):
                best = site
    return best


def is_sound(memory: Memory, terrain: Terrain, site: Site) -> bool:
    across = site.inward * 1j
    walls = [site.back + site.inward, *(cell + side for cell in (site.front, site.back) for side in (across, -across))]
    if not all(_is_wall(memory, terrain, cell) for cell in walls):
        return False
    grounds = [memory.ground[cell] for cell in (site.door, site.front, site.back)]
    # Digging may itself give what the wall takes.
    will_dig = any(material in terrain.clearing for material in grounds)
    is_free = site.front not in memory.in_sight and site.back not in memory.in_sight
    can_close = terrain.wall_for(terrain.cleared(grounds[0])) is not None
    return is_free and all(material in terrain.costs for material in grounds) and (can_close or will_dig)


def build(memory: Memory, terrain: Terrain, routes: Routes, site: Site) -> str | None:
    """Returns the next command toward being walled in at the site, or None if there is no way."""
    here = memory.position
    if here == site.front and memory.ahead == site.door:
        return "noop" if site.door in memory.in_sight else terrain.wall_for(memory.ground[site.door])
    following = {site.door: site.front, site.front: site.back, site.back: site.front}
    if here in following:
        return routes.command(Route(0, (following[here],)))
    route = routes.to_stand(lambda cell: cell == site.door, 2 * _FURTHEST)
    return routes.command(route) if route else None


def _is_wall(memory: Memory, terrain: Terrain, cell: Cell) -> bool:
    return cell in memory.ground and memory.ground[cell] not in terrain.walkable
