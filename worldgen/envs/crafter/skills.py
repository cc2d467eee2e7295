"""Carries out the world's actions on the map. What each needs, and what harms, it takes from the world."""

from collections import Counter
from collections.abc import Sequence, Set

from worldgen.envs.crafter.memory import Memory
from worldgen.envs.crafter.reach import CLOSE, reach_of
from worldgen.envs.crafter.routes import WAYS, Route
from worldgen.envs.crafter.safety import Safety
from worldgen.envs.crafter.view import Cell, distance
from worldgen.envs.crafter.walker import Walker
from worldgen.envs.crafter.words import ANIMALS, MOVE_TOWARD, MOVES, STATIONS, TERRAIN, facing
from worldgen.envs.rulebook import Rulebook
from worldgen.envs.skills import Reach
from worldgen_planner import Atom
from worldgen_planner.model import Number

_STEPS = {"kill": 4, "await": 100}  # guesses, which only order the aims; any other action takes one
_WALLS = 7  # to carry the makings of
_TENDING = 3  # cells from a plant
_FAR = 60  # steps


class CrafterSkills:
    def __init__(self, memory: Memory, rulebook: Rulebook) -> None:
        self._memory, self._rulebook = memory, rulebook
        self._walker = Walker(memory, rulebook)
        self._safety = Safety(self._walker)

    def reach(self) -> dict[Atom, Reach]:
        self._walker.look()
        return reach_of(self._walker)

    def target(self, action: str) -> Atom | None:
        verb, _, kind = action.partition("_")
        if verb == "eat":
            return facing("ripe_plant")
        return facing(kind) if verb in ("enter", "collect", "kill", "await") else None

    def duration(self, action: str) -> float:
        self._walker.look()
        if action == "sleep":
            return self._safety.steps_to_sleep()
        if action == "await_plant" and self._walker.terrain.walls_at_hand >= len(gaps := self._gaps()) > 0:
            return len(gaps)  # walling it in comes first, and cannot wait
        return _STEPS.get(action.split("_")[0], 1)

    def supplies(self) -> dict[Atom, Number]:
        self._walker.look()
        rules = [self._rulebook.rules[wall] for wall in self._walker.terrain.walls]
        return {term: -_WALLS * amount for rule in rules for term, (amount, _) in rule.changes.items()}

    def reflex(self) -> str | None:
        if self._memory.ahead is None:
            return "noop"  # asleep
        self._walker.look()
        return self._safety.reflex()

    def command(self, plan: Sequence[str], stations: Set[Atom] | None) -> str | None:
        walker, action = self._walker, plan[0]
        walker.look()
        verb = action.partition("_")[0]
        beside = self._needed(action, "near") if stations is None else {fact.args[0] for fact in stations}
        if verb == "sleep":
            return self._safety.sleep()
        if verb == "await":
            return self._tend()
        if verb == "make":
            is_right = beside.issubset if stations is None else beside.__eq__
            places = {cell for cell, there in walker.workplaces().items() if is_right(there)}
            route = (
                walker.to_stand(action, places.__contains__) if places else None if beside else Route(0, ())
            )
            return (walker.routes.command(route) or action) if route else None

        target = self.target(action)
        kinds = set(target.args) if target else self._needed(action, "facing") or walker.terrain.walkable
        is_wanted_together = any(len(self._needed(later, "near")) > 1 for later in plan)
        route = self._route(action, kinds, beside, _FAR if is_wanted_together else CLOSE)
        if route is None:
            return None if beside else walker.explore(min(kinds, default=""))
        step_in = MOVE_TOWARD[self._memory.view.facing or 1]
        return walker.routes.command(route) or {"place": action, "enter": step_in}.get(verb, "do")

    def wait(self) -> str:
        self._walker.look()
        return self._safety.hide() or "noop"

    def danger(self, command: str) -> str:
        memory = self._memory
        if command not in MOVES or memory.ahead is None:
            return ""
        kind = memory.kind_at(memory.position + MOVES[command])
        is_fatal = self._rulebook.harm(f"enter_{kind}") >= memory.view.amounts["health"]
        return f"stepping on {kind} would kill you" if is_fatal else ""

    def surroundings(self) -> Counter[tuple[str, str]]:
        memory = self._memory
        pairs = (
            (memory.kind_at(cell + way), beside) for cell, beside in memory.ground.items() for way in WAYS
        )
        return Counter(pair for pair in pairs if pair[0] in (*TERRAIN, *ANIMALS) and pair[1] in TERRAIN)

    def _route(self, action: str, kinds: Set[str], stations: Set[str], detour: float) -> Route | None:
        """Stations serve together, so a new one goes by another, if that is within the `detour`."""
        walker, placed = self._walker, action.removeprefix("place_")
        if not (targets := {cell for kind in kinds for cell in walker.cells_of(kind)}):
            return None
        if walker.terrain.obstructs(action):
            targets -= walker.ways_out()
        if placed in STATIONS or stations:
            workplaces = walker.workplaces().items()
            stands = {cell for cell, there in workplaces if stations <= there and there != {placed}}
            route = walker.routes.to_face(targets, stands, _FAR if stations else detour) if stands else None
            if route or self._needed(action, "near"):
                return route
        return walker.to_face(action, targets)

    def _tend(self) -> str | None:
        """Walls in the plants as far as it can, since creatures trample them, and stays close."""
        walker, memory = self._walker, self._memory
        plants, gaps = walker.cells_of("plant"), self._gaps()
        if gaps and (route := walker.to_face("fence", gaps)) and route.target is not None:
            return walker.routes.command(route) or walker.terrain.wall_for(memory.ground[route.target])
        route = walker.to_stand("tend", lambda cell: any(distance(cell, at) <= _TENDING for at in plants))
        return (walker.routes.command(route) or "noop") if route else None

    def _gaps(self) -> set[Cell]:
        """Returns the open cells beside plants that could be walled up now."""
        walker = self._walker
        sides = (plant + way for plant in walker.cells_of("plant") for way in WAYS)
        return {
            side
            for side in sides
            if not walker.routes.blocks(side) and walker.terrain.wall_for(self._memory.kind_at(side))
        }

    def _needed(self, action: str, predicate: str) -> set[str]:
        """Returns the kinds that the action's positional conditions name with the predicate."""
        rule = self._rulebook.rules.get(action)
        facts = (fact for choices in rule.position for fact in choices) if rule else ()
        return {fact.args[0] for fact in facts if fact.name == predicate}
