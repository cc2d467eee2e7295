"""The creatures and arrows nearby that the world says do harm."""

import math
from collections import defaultdict
from collections.abc import Set

from worldgen.envs.crafter.memory import Memory
from worldgen.envs.crafter.view import DIRECTIONS, Cell
from worldgen.envs.crafter.words import ANIMALS, PLANTS
from worldgen.envs.rulebook import Rulebook

_WAYS = tuple(DIRECTIONS.values())
_TWO_AWAY = {one + other for one in _WAYS for other in _WAYS} - {0}
_LINES = [far * way for way in _WAYS for far in range(2, 6)]
_ARROW_CELLS = 3  # from an arrow's own on, the way that it flies


class Threats:
    def __init__(self, memory: Memory, rulebook: Rulebook) -> None:
        self._memory = memory
        self.biters: dict[Cell, float] = {}  # with the harm of a touch
        self.shooters: dict[Cell, float] = {}
        self.in_line: set[Cell] = set()  # the cells that an arrow is about to reach
        for cell, kind in memory.seen_lately().items():
            if kind.startswith("arrow_"):
                if any(rulebook.harm(f"shot_by_{shooter}") for shooter in (*ANIMALS, "ripe_plant")):
                    way = DIRECTIONS[kind.removeprefix("arrow_")]
                    self.in_line |= {cell + far * way for far in range(1, _ARROW_CELLS)}
                continue
            if harm := rulebook.harm(f"touch_{kind}"):
                self.biters[cell] = harm
            if harm := rulebook.harm(f"shot_by_{kind}"):
                self.shooters[cell] = harm

    def __bool__(self) -> bool:
        return bool(self.biters or self.shooters or self.in_line)

    @property
    def total(self) -> float:
        """The harm of one blow and one arrow from each."""
        return sum(self.biters.values()) + sum(self.shooters.values())

    def risks(self, walkable: Set[str]) -> dict[Cell, float]:
        """Returns the detour, in steps, that it is worth to keep out of each cell."""
        risks: dict[Cell, float] = defaultdict(float)
        for cell, harm in self.biters.items():
            for way in _WAYS:
                risks[cell + way] += 3 * harm
            for offset in _TWO_AWAY:
                risks[cell + offset] += 2 * harm
        for cell, harm in self.shooters.items():
            for offset in _LINES:
                risks[cell + offset] += harm / 2
        for cell in self.in_line:
            risks[cell] += 8
        for cell, kind in self._memory.creatures.items():
            if kind in PLANTS or cell in self._memory.in_sight:
                risks[cell] = math.inf
            if kind == "plant":  # its walls are not to be dug through for a short cut
                for way in _WAYS:
                    risks[cell + way] += 8 * (self._memory.ground.get(cell + way) not in walkable)
        return dict(risks)
