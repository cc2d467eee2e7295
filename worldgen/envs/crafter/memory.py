"""The map as it has been seen in one episode. The start is cell 0, and the position is kept by reckoning."""

from collections import defaultdict

from worldgen.envs.crafter.view import DIRECTIONS, EDGE, WINDOW, Cell, View
from worldgen.envs.crafter.words import MOVES, STATIONS

AROUND = [complex(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)]

_LATELY = 3  # steps


class Memory:
    def __init__(self, view: View) -> None:
        self.view, self.position, self.steps = view, 0j, 0
        self.ground: dict[Cell, str] = {}
        self.cells: dict[str, set[Cell]] = defaultdict(set)  # of each material
        self.creatures: dict[Cell, str] = {}  # where each was last seen
        self._seen_at: dict[Cell, int] = {}  # the step at which a creature was last seen there
        self.in_sight: dict[Cell, str] = {}
        self.drawn: dict[Cell, str] = {}  # the ground that the last view showed to be new or changed
        self._edges: dict[Cell, float] = {}  # for a direction, how far that way the map ends
        self._draw()

    @property
    def ahead(self) -> Cell | None:
        return None if self.view.facing is None else self.position + self.view.facing

    def update(self, view: View, command: str) -> None:
        if command in MOVES and self._has_moved(view, MOVES[command]):
            self.position += MOVES[command]
        self.view, self.steps = view, self.steps + 1
        self._draw()

    def kind_at(self, cell: Cell) -> str:
        """Returns the creature in the cell, or else its ground, or nothing if it has not been seen."""
        return self.creatures.get(cell) or self.ground.get(cell, "")

    def seen_lately(self) -> dict[Cell, str]:
        """Returns the creatures in sight, and those that a step or two back have put out of it."""
        return {
            cell: kind for cell, kind in self.creatures.items() if self.steps - self._seen_at[cell] <= _LATELY
        }

    def stations_by(self, cell: Cell) -> set[str]:
        """From the map's first row or column, the game counts nothing as near."""
        if EDGE in (self.ground.get(cell - 1), self.ground.get(cell - 1j)):
            return set()
        return {kind for offset in AROUND if (kind := self.ground.get(cell + offset, "")) in STATIONS}

    def is_unseen(self, cell: Cell) -> bool:
        """Says whether the cell may be on the map, and has not been seen."""
        return cell not in self.ground and all((cell / way).real < end for way, end in self._edges.items())

    def _has_moved(self, view: View, direction: Cell) -> bool:
        """Where the ground looks the same either way, the way was free unless a creature stood in it."""
        if view.facing is None or direction in self.view.creatures:
            return False
        old, shared = self.view.ground, [cell for cell in WINDOW if cell + direction in view.ground]
        misfits_if_moved = sum(view.ground[cell] != old[cell + direction] for cell in shared)
        return misfits_if_moved <= sum(view.ground[cell] != old[cell] for cell in WINDOW)

    def _draw(self) -> None:
        view, here = self.view, self.position
        self.drawn = {
            here + offset: material
            for offset, material in view.ground.items()
            if self.ground.get(here + offset) != material
        }
        for cell, material in self.drawn.items():
            if cell in self.ground:
                self.cells[self.ground[cell]].remove(cell)
            self.ground[cell] = material
            self.cells[material].add(cell)
        for way in DIRECTIONS.values() if EDGE in self.drawn.values() else ():
            if beyond := [far for far in range(1, 5) if view.ground.get(far * way) == EDGE]:
                self._edges[way] = (here / way).real + beyond[0]
        self.in_sight = {here + offset: kind for offset, kind in view.creatures.items()}
        out_of_sight = {
            cell: kind
            for cell, kind in self.creatures.items()
            if cell - here not in view.ground and not kind.startswith("arrow")
        }
        self.creatures = out_of_sight | self.in_sight
        self._seen_at |= dict.fromkeys(self.in_sight, self.steps)
