"""Reads two views in a row as what was tried, what came of it, and what befell the player."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from worldgen.envs.adapter import Attempt
from worldgen.envs.crafter.view import DIRECTIONS, Cell, View, distance
from worldgen.envs.crafter.words import (
    AMOUNTS,
    ANIMALS,
    EVENTS,
    MOVES,
    RECIPES,
    RESOURCES,
    STATIONS,
    TERRAIN,
    facing,
    have,
    near,
)
from worldgen_planner import Atom, State

_NONE: State = frozenset()


def values_in(view: View, names: Iterable[str] = AMOUNTS) -> dict[Atom, int]:
    return {have(name): view.amounts.get(name, 0) for name in names}


def action_of(command: str, view: View) -> str | None:
    """Returns the action that a command stands for. A move counts only in the direction that is faced."""
    if view.facing is None:
        return command if command == "sleep" else None
    faced = view.creatures.get(view.facing, view.ground[view.facing])
    if command == "do":
        verb = "collect" if faced in TERRAIN else "kill" if faced in ANIMALS else None
        return f"{verb}_{faced}" if verb else "eat_plant" if faced == "ripe_plant" else None
    if MOVES.get(command) == view.facing:
        return f"enter_{faced}" if faced in TERRAIN else None
    return command if command in (*RECIPES, "sleep") else None


class Transition(NamedTuple):
    before: View
    command: str
    after: View
    shift: Cell  # of the player
    facts: State  # before the command
    shooter: str  # the kind of creature that was last seen to shoot

    def attempts(self) -> Iterator[Attempt]:
        acts = []
        if self.command in MOVES and self.before.facing:
            yield from self._move()
        elif (action := action_of(self.command, self.before)) and action != "sleep":
            yield from (acts := list(self._act(action)))
        if len(events := self._events()) == 1 and events[0] in EVENTS:
            before, health = values_in(self.before), values_in(self.after, ["health"])
            # A sleeper is hit harder, and what is eaten or drunk may heal or harm too.
            is_clear = self.before.facing and not (acts and self.command == "do")
            yield Attempt(events[0], True, _NONE, before, _NONE, health if is_clear else {})

    def has_unlocked(self) -> bool:
        """The reward is a tenth of the change in health, and 1 more for a new achievement."""
        return self.after.reward - self._gain("health") / 10 > 0.5

    def _move(self) -> Iterator[Attempt]:
        direction = MOVES[self.command]
        if (material := self.before.ground[direction]) in TERRAIN and direction not in self.before.creatures:
            facts = frozenset({fact for fact in self.facts if fact.name != "facing"} | {facing(material)})
            gained = {Atom("entered", (material,))} if self.shift else set()
            yield self._attempt(f"enter_{material}", bool(self.shift), facts, facts | gained)

    def _act(self, action: str) -> Iterator[Attempt]:
        verb, _, kind = action.partition("_")
        ahead = self.before.facing or 0j
        was = self.before.creatures.get(ahead, self.before.ground[ahead])
        now = self.after.ground[ahead]
        gained: set[Atom] = set()
        if verb == "collect":
            gained = {Atom("collected", (name,)) for name in RESOURCES if self._gain(name) > 0}
            if not gained and (self.has_unlocked() or self._gain("drink") > 0):
                gained = {Atom("collected", ("drink",))}
            if (born := self.after.creatures.get(ahead)) in ANIMALS and not _count(self.before, born, ahead):
                gained.add(facing(born))
            if now != was:
                gained.add(facing(now))
        elif verb == "place" and any(self._gain(name) < 0 for name in RESOURCES):
            gained = {Atom("placed", (kind,)), facing(kind), *([near(kind)] if kind in STATIONS else [])}
        elif verb == "make" and self._gain(kind) > 0:
            gained = {Atom("made", (kind,))}
        elif verb == "kill":
            if _count(self.after, kind, ahead) and not self.has_unlocked():
                return  # the fight goes on
            if Atom("killed", (kind,)) not in self.facts and not self.has_unlocked():
                return  # a first kill is rewarded, so the creature has only vanished
            gained = {Atom("killed", (kind,))}
        elif verb == "eat":
            gained = {Atom("eaten", (kind,)), facing(kind)}
        is_gone = now != was if verb == "collect" else verb != "make" and bool(gained)
        after = (self.facts - {facing(was)} if is_gone else self.facts) | gained
        yield self._attempt(action, bool(gained) or self._gain("food") > 0, self.facts, after)

    def _attempt(self, action: str, worked: bool, facts: State, facts_after: State) -> Attempt:
        names = [name for name in AMOUNTS if name != "health" or not self._events()]
        return Attempt(
            action, worked, facts, values_in(self.before), facts_after, values_in(self.after, names)
        )

    def _events(self) -> list[str]:
        """Returns what may have changed the player's health, other than the command."""
        beside = {self.after.creatures.get(direction) for direction in DIRECTIONS.values()}
        events = [f"touch_{kind}" for kind in (*ANIMALS, "ripe_plant") if kind in beside]
        for name, direction in DIRECTIONS.items():
            if self.before.creatures.get(self.shift - direction) == f"arrow_{name}":
                return [*events, f"shot_by_{self.shooter}"]
        return events

    def _gain(self, name: str) -> int:
        return self.after.amounts.get(name, 0) - self.before.amounts.get(name, 0)


def shooter_in(before: Mapping[Cell, str], after: Mapping[Cell, str]) -> str:
    """Returns the kind of creature in front of which an arrow has appeared, or nothing."""
    for cell, kind in after.items():
        if kind.startswith("arrow_"):
            behind = cell - DIRECTIONS[kind.removeprefix("arrow_")]
            if before.get(behind) == after.get(behind) in (*ANIMALS, "ripe_plant"):
                return after[behind]
    return ""


def _count(view: View, kind: str, cell: Cell) -> int:
    """Counts the creatures of a kind that are at most one step from the cell."""
    return sum(its_kind == kind and distance(at, cell) <= 1 for at, its_kind in view.creatures.items())
