"""What ALFWorld's text has said about one room."""

import re
from collections.abc import Sequence
from typing import Literal

from worldgen.envs.adapter import Aim, CommandOutcome, Scene
from worldgen.envs.alfworld.goals import Chore
from worldgen_planner import Atom

NAME = r"[a-z]+ \d+"

_HAND_EMPTY = Atom("hand-empty")
_CHANGES = {  # what "You heat the apple" says that the apple now is, is no longer, and can be
    "heat": ("is-hot", "is-cool", "heatable"),
    "cool": ("is-cool", "is-hot", "coolable"),
    "clean": ("is-clean", "", "washable"),
}


def symbol(name: str) -> str:
    """`apple 1` is `apple-1` in PDDL."""
    return name.replace(" ", "-")


class SceneGraph:
    def __init__(self, introduction: str, chores: Sequence[Chore]) -> None:
        self._aims = tuple(Aim(chore.goal, chore.wanted) for chore in chores)
        self._objects: dict[str, tuple[str, ...]] = {kind: ("kind",) for one in chores for kind in one[1:]}
        self._kinds: dict[str, str] = {}
        self._facts = {_HAND_EMPTY}
        self._last_facts = frozenset[Atom]()  # those of the scene before
        self._done: set[Atom] = set()  # the atoms that the player has set since then
        self._denied: set[Atom] = set()
        self._together: dict[str, set[str]] = {}  # receptacles that are known to share a location
        self._apart: dict[str, set[str]] = {}  # and those known not to
        room = sorted(
            re.findall(NAME, introduction), key=lambda name: (name.split()[0], int(name.split()[1]))
        )
        self._unexplored = dict.fromkeys(self._meet(name, "receptacle") for name in room)
        self._unseen = {Atom("closed", (place,)) for place in self._unexplored}
        self._whereabouts = {place: Atom("at", (place,)) for place in self._unexplored}

    def scene(self, outcome: CommandOutcome) -> Scene:
        """Sums up after a command. Each change that no sentence told as the player's deed was only shown."""
        here, facts = self.here(), frozenset(self._facts)
        revealed = (facts ^ self._last_facts) - self._done
        self._last_facts, self._done = facts, set()
        settled = set(here).union(*(self._apart.get(place, ()) for place in here))
        return Scene(
            objects=dict(self._objects),
            facts=facts,
            aims=self._aims,
            kinds=dict(self._kinds),
            unexplored=tuple(self._unexplored),
            unseen=frozenset(self._unseen),
            unsure=frozenset(at for place, at in self._whereabouts.items() if here and place not in settled),
            denied=frozenset(self._denied),
            outcome=outcome,
            revealed=revealed,
        )

    def here(self) -> list[str]:
        return sorted(atom.args[0] for atom in self._facts if atom.name == "at")

    def place_of(self, item: str) -> str | None:
        places = sorted(atom.args[1] for atom in self._facts if atom.name == "in" and atom.args[0] == item)
        return next((place for place in places if place in self.here()), places[0] if places else None)

    def arrive(self, place: str) -> None:
        self._done |= {Atom("at", (one,)) for one in (place, *self.here())}
        self._part(place, self.here())
        self._stand_at(place)

    def share_location(self, place: str) -> bool:
        """Takes a refused walk to mean that the player is there already, if that can be so and is news."""
        if self._objects.get(place) != ("receptacle",) or not (here := self.here()) or place in here:
            return False
        if not self._apart.get(place, set()).isdisjoint(here):
            return False
        group = {*here, *self._together.get(place, {place})}
        self._together |= dict.fromkeys(group, group)
        self._stand_at(place)
        return True

    def out_of_sight(self, place: str) -> None:
        """Takes back `share_location`, for a place that then could not be examined."""
        if place in self.here() and (others := self._together.get(place, set()) - {place}):
            self._together |= {**dict.fromkeys(others, others), place: {place}}
            self._part(place, sorted(others))
            self._stand_at(min(others))

    def read(self, text: str) -> None:
        if found := re.search(rf"You (?:open|close) the ({NAME})", text):
            self._done.add(Atom("closed", (symbol(found[1]),)))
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
            self._do([Atom("holding", (item,))], [_HAND_EMPTY, Atom("in", (item, symbol(found[2])))])
            self._facts.add(Atom("portable", (item,)))
        if found := re.search(rf"You (?:move|put) the ({NAME}) (?:to|in/on) the ({NAME})", text):
            item, place = self._meet(found[1], "item"), self._meet(found[2], "receptacle")
            self._do([_HAND_EMPTY, Atom("in", (item, place))], [Atom("holding", (item,))])
            self._facts.add(Atom("can-hold", (place, item)))
        if found := re.search(rf"You (heat|cool|clean) the ({NAME})", text):
            item, (gained, lost, ability) = self._meet(found[2], "item"), _CHANGES[found[1]]
            self._do([Atom(gained, (item,))], [Atom(lost, (item,))])
            self._facts.add(Atom(ability, (item,)))
        if found := re.search(rf"You turn on the ({NAME})", text):
            item = self._meet(found[1], "item")
            self._do([Atom("is-on", (item,))], [])
            self._facts.add(Atom("switchable", (item,)))

    def _do(self, gained: Sequence[Atom], lost: Sequence[Atom]) -> None:
        self._facts.difference_update(lost)
        self._facts.update(gained)
        self._done.update(gained, lost)

    def _stand_at(self, place: str) -> None:
        self._facts -= {Atom("at", (left,)) for left in self.here()}
        self._facts |= {Atom("at", (near,)) for near in self._together.get(place, {place})}

    def _part(self, place: str, others: Sequence[str]) -> None:
        self._apart.setdefault(place, set()).update(others)
        for other in others:
            self._apart.setdefault(other, set()).add(place)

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
