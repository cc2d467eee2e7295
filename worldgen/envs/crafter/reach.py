"""Estimates the steps to each kind of thing, for the planner."""

from collections.abc import Iterable

from worldgen.envs.crafter.routes import WAYS
from worldgen.envs.crafter.view import Cell, distance
from worldgen.envs.crafter.walker import Walker
from worldgen.envs.crafter.words import ANIMALS, PLANTS, TERRAIN, facing, near
from worldgen.envs.skills import Reach
from worldgen_planner import Atom

CLOSE = 12  # steps, within which they are counted by a search
FIT = 7  # the health with which to pick a fight with something that shoots

_WINDING = 1.5  # steps for each cell of distance, beyond that
_SEARCH_STEPS = 60  # for a thing that has not been seen


def reach_of(walker: Walker) -> dict[Atom, Reach]:
    memory, reach = walker.memory, _stations(walker)
    steps: dict[str, float] = {} if memory.ahead is None else {memory.kind_at(memory.ahead): 0}
    for cost, cell in walker.routes.nearest_first(CLOSE):
        for way in WAYS:
            steps.setdefault(memory.kind_at(cell + way), cost + 1)
    for kind in (*TERRAIN, *ANIMALS, *PLANTS):
        if walker.rulebook.harm(f"shot_by_{kind}") and memory.view.amounts["health"] < FIT:
            continue
        if kind in steps:
            reach[facing(kind)] = Reach(steps[kind])
        elif cells := walker.cells_of(kind):
            reach[facing(kind)] = Reach(_guess(memory.position, cells))
        elif kind not in PLANTS:  # those come only from planting
            reach[facing(kind)] = Reach(_SEARCH_STEPS, is_seen=False)
    return reach


def _stations(walker: Walker) -> dict[Atom, Reach]:
    """Returns the stations of one workplace only, since a recipe may need several at once."""
    workplaces, here = walker.workplaces(), walker.memory.position
    options = [(cost, cell) for cost, cell in walker.routes.nearest_first(CLOSE) if cell in workplaces]
    if not (options := options or [(_guess(here, [cell]), cell) for cell in workplaces]):
        return {}
    steps, cell = min(options, key=lambda option: option[0] - CLOSE * len(workplaces[option[1]]))
    return {near(station): Reach(steps) for station in sorted(workplaces[cell])}


def _guess(here: Cell, cells: Iterable[Cell]) -> float:
    return max(CLOSE + 1, _WINDING * min(distance(cell, here) for cell in cells))
