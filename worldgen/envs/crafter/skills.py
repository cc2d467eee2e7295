"""Carries out the world's actions on the map. What each needs, and what harms, it takes from the world."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set

from worldgen.envs.crafter.memory import Memory
from worldgen.envs.crafter.reach import CLOSE, reach_of
from worldgen.envs.crafter.routes import WAYS, Route
from worldgen.envs.crafter.safety import Safety
from worldgen.envs.crafter.tending import fence_gaps, tend
from worldgen.envs.crafter.walker import Walker
from worldgen.envs.crafter.words import ANIMALS, MOVE_TOWARD, MOVES, STATIONS, TERRAIN, facing
from worldgen.envs.rulebook import Rulebook
from worldgen.envs.skills import Reach
from worldgen_planner import Atom
from worldgen_planner.model import Number

_STEPS = {"kill": 4, "await": 100}  # guesses, which only order the aims; any other action takes one
_WALLS = 7  # to carry the makings of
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
        if (
            action == "await_plant"
            and self._walker.terrain.walls_at_hand >= len(gaps := fence_gaps(self._walker)) > 0
        ):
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

    def command(self, plan: Sequence[str], trial: Set[Atom] | None) -> str | None:
        walker, action = self._walker, plan[0]
        walker.look()
        verb = action.partition("_")[0]
        stations = self._stations(action) if trial is None else _kinds(trial, "near")
        if verb == "sleep":
            return self._safety.sleep()
        if verb == "await":
            return tend(walker)
        if verb == "make":
            route = self._to_workplace(action, stations, and_no_others=trial is not None)
            return (walker.routes.command(route) or action) if route else None

        target = self.target(action)
        kinds = _kinds([target] if target else trial or (), "facing") or self._faced(action)
        kinds = kinds or walker.terrain.walkable
        is_wanted_together = any(len(self._stations(later)) > 1 for later in plan)
        route = self._to_face(action, kinds, stations, _FAR if is_wanted_together else CLOSE)
        if route is None:
            return None if stations else walker.explore(min(kinds, default=""))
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

    def _to_workplace(self, action: str, stations: Set[str], *, and_no_others: bool) -> Route | None:
        if not stations:
            return Route(0, ())
        workplaces = self._walker.workplaces().items()
        cells = {
            cell
            for cell, there in workplaces
            if there == stations or (there > stations and not and_no_others)
        }
        return self._walker.to_stand(action, cells.__contains__) if cells else None

    def _to_face(self, action: str, kinds: Set[str], stations: Set[str], detour: float) -> Route | None:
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
            if route or self._stations(action):
                return route
        return walker.to_face(action, targets)

    def _faced(self, action: str) -> set[str]:
        """Returns the kinds of which the action must face one."""
        rule = self._rulebook.rules.get(action)
        return _kinds(frozenset().union(*rule.position), "facing") if rule else set()

    def _stations(self, action: str) -> set[str]:
        """Returns the stations to be near. Where any of several will do, it takes one that stands."""
        rule, stations = self._rulebook.rules.get(action), set()
        for choices in rule.position if rule else ():
            kinds = _kinds(choices, "near")
            if len(kinds) > 1:
                standing = kinds & set().union(*self._walker.workplaces().values())
                kinds = {min(standing or kinds)}
            stations |= kinds
        return stations


def _kinds(facts: Iterable[Atom], predicate: str) -> set[str]:
    return {fact.args[0] for fact in facts if fact.name == predicate}
