"""What ALFWorld's text has said about one room."""

import re
from typing import Literal

from worldgen.envs.adapter import Scene
from worldgen.envs.alfworld.goals import Chore
from worldgen_planner import Atom

NAME = r"[a-z]+ \d+"

_HAND_EMPTY = Atom("hand-empty")
_CHANGES = {"heat": ("is-hot", "is-cool"), "cool": ("is-cool", "is-hot"), "clean": ("is-clean", "")}


def symbol(name: str) -> str:
    """`apple 1` is `apple-1` in PDDL."""
    return name.replace(" ", "-")


class SceneGraph:
    def __init__(self, introduction: str, chore: Chore | None) -> None:
        self.chore = chore
        self._goal = chore.goal if chore else None
        self._objects: dict[str, tuple[str, ...]] = dict.fromkeys(chore[1:] if chore else (), ("kind",))
        self._kinds: dict[str, str] = {}
        self._facts = {_HAND_EMPTY}
        self._denied: set[Atom] = set()
        self._together: dict[str, set[str]] = {}  # receptacles that are known to share a location
        room = sorted(
            re.findall(NAME, introduction), key=lambda name: (name.split()[0], int(name.split()[1]))
        )
        self._unexplored = dict.fromkeys(self._meet(name, "receptacle") for name in room)
        self._unseen = {Atom("closed", (place,)) for place in self._unexplored}

    def scene(self, outcome: Literal["done", "refused", "excused"]) -> Scene:
        return Scene(
            dict(self._objects),
            frozenset(self._facts),
            self._goal,
            dict(self._kinds),
            self.chore.wanted if self.chore else (),
            tuple(self._unexplored),
            frozenset(self._unseen),
            frozenset(self._denied),
            outcome,
        )

    def here(self) -> list[str]:
        return sorted(atom.args[0] for atom in self._facts if atom.name == "at")

    def place_of(self, item: str) -> str | None:
        places = sorted(atom.args[1] for atom in self._facts if atom.name == "in" and atom.args[0] == item)
        return next((place for place in places if place in self.here()), places[0] if places else None)

    def arrive(self, place: str) -> None:
        self._facts -= {Atom("at", (left,)) for left in self.here()}
        self._facts |= {Atom("at", (near,)) for near in self._together.get(place, {place})}

    def share_location(self, place: str) -> bool:
        """Takes a refused walk to mean that the player is there already, if that can be so and is news."""
        if self._objects.get(place) != ("receptacle",) or not (here := self.here()) or place in here:
            return False
        group = {*here, *self._together.get(place, {place})}
        self._together |= dict.fromkeys(group, group)
        self.arrive(place)
        return True

    def read(self, text: str) -> None:
        if found := re.search(rf"[Tt]he ({NAME}) is closed|You close the ({NAME})", text):
            self._see_door(self._meet(found[1] or found[2], "receptacle"), "closed")
        if found := re.search(rf"(?:On the ({NAME})|The ({NAME}) is open\. In it), you see (.*)", text):
            place = self._meet(found[1] or found[2], "receptacle")
            self._see_door(place, "open" if found[2] else None)
            self._unexplored.pop(place, None)
            self._facts -= {atom for atom in self._facts if atom.name == "in" and atom.args[1] == place}
            self._facts |= {
                Atom("in", (self._meet(name, "item"), place)) for name in re.findall(NAME, found[3])
            }
        if found := re.search(rf"You pick up the ({NAME}) from the ({NAME})", text):
            item = self._meet(found[1], "item")
            self._facts -= {_HAND_EMPTY, Atom("in", (item, symbol(found[2])))}
            self._facts.add(Atom("holding", (item,)))
        if found := re.search(rf"You (?:move|put) the ({NAME}) (?:to|in/on) the ({NAME})", text):
            item = self._meet(found[1], "item")
            self._facts.discard(Atom("holding", (item,)))
            self._facts |= {_HAND_EMPTY, Atom("in", (item, self._meet(found[2], "receptacle")))}
        if found := re.search(rf"You (heat|cool|clean) the ({NAME})", text):
            item, (gained, lost) = self._meet(found[2], "item"), _CHANGES[found[1]]
            self._facts.discard(Atom(lost, (item,)))
            self._facts.add(Atom(gained, (item,)))
        if found := re.search(rf"You turn on the ({NAME})", text):
            self._facts.add(Atom("is-on", (self._meet(found[1], "item"),)))

    def _see_door(self, place: str, door: Literal["open", "closed"] | None) -> None:
        closed = Atom("closed", (place,))
        self._unseen.discard(closed)
        (self._facts.add if door == "closed" else self._facts.discard)(closed)
        (self._facts if door else self._denied).add(Atom("openable", (place,)))

    def _meet(self, name: str, type_name: str) -> str:
        thing, kind = symbol(name), name.split()[0]
        if thing not in self._objects:
            self._objects |= {kind: ("kind",), thing: (type_name,)}
            self._kinds[thing] = kind
            self._facts.add(Atom("is-a", (thing, kind)))
        return thing
