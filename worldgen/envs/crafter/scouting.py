"""Chooses where to explore: the cell that shows the most promising unseen ground for the steps to it."""

from collections.abc import Mapping

from worldgen.envs.crafter.memory import Memory
from worldgen.envs.crafter.routes import Route, Routes
from worldgen.envs.crafter.view import Cell
from worldgen.world import Knowledge

_SAMPLES = [complex(x, y) for x in (-4, -2, 0, 2, 4) for y in (-3, 0, 3) if abs(x) == 4 or y]  # of the rim
_INNER = [complex(x, y) for x in (-2, 0, 2) for y in (-2, 0, 2)]
_LEAST_PROMISE = 0.1  # of ground beside which the thing has never been seen
_HEAD_START = 6  # added to every cost, so that a glimpse nearby does not always beat a wide view further off
_MOST_UNSEEN = 9  # of the samples, from a cell that has been seen


def prior_of(knowledge: Knowledge, kind: str) -> dict[str, float]:
    """Names in `knowledge.json` may be typed in any letter case."""
    priors = [prior for name, prior in knowledge.priors.items() if name.strip().lower() == kind]
    return {material.strip().lower(): chance for prior in priors for material, chance in prior.items()}


def scout(memory: Memory, routes: Routes, prior: Mapping[str, float]) -> Route | None:
    """`prior` gives the relative chance of the wanted thing beside each material."""
    likeliest = max(prior.values(), default=0)
    promise = {material: chance / likeliest for material, chance in prior.items()} if likeliest else {}
    best: tuple[float, Cell] | None = None
    best_rate = 0.0
    for cost, cell in routes.nearest_first():
        if _MOST_UNSEEN / (cost + _HEAD_START) <= best_rate:
            break
        missing = [cell + offset for offset in _SAMPLES if cell + offset not in memory.ground]
        if unseen := sum(map(memory.is_unseen, missing)):
            around = [memory.ground[cell + offset] for offset in _INNER if cell + offset in memory.ground]
            mean = sum(promise.get(material, 0) for material in around) / len(around) if promise else 1
            if (rate := unseen * max(mean, _LEAST_PROMISE) / (cost + _HEAD_START)) > best_rate:
                best, best_rate = (cost, cell), rate
    return Route(best[0], routes.path(best[1])) if best else None
