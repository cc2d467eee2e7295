"""What the text has said so far of one house: its map, its things, and the recipe."""

from collections.abc import Iterable

from worldgen.envs.adapter import Aim, CommandOutcome, Scene
from worldgen.envs.cooking.descriptions import DIRECTIONS, ListedItem, Recipe, RoomDescription
from worldgen_planner import Atom
from worldgen_planner.model import all_of

INVENTORY = "inventory"  # a place to explore, though no object
MEAL = "meal-1"
RECIPE_READ = Atom("recipe-read")

Position = tuple[int, int]


def symbol(name: str) -> str:
    """`red potato` is the thing `red-potato-1`, of the kind `red-potato`."""
    return f"{name.replace(' ', '-')}-1"


class House:
    """Rooms lie on a grid, so one is known by its position before its name has been read."""

    def __init__(self) -> None:
        self.facts: set[Atom] = set()
        self.names: dict[str, str] = {}  # of the things, as commands spell them
        self.positions: dict[str, Position] = {}
        self._objects: dict[str, tuple[str, ...]] = {}
        self._kinds: dict[str, str] = {}
        self._unexplored = {INVENTORY: None}
        self._seen_inside: set[str] = set()
        self._unseen: set[Atom] = set()
        self._denied: set[Atom] = set()
        self._aim = Aim(RECIPE_READ)  # the task says to check the cookbook first
        self._last_facts = frozenset[Atom]()
        self._done: set[Atom] = set()  # the atoms that the player has set since the last scene
        self.meet("meal", "item")
        self.room = self._room_at((0, 0))
        self.facts.add(Atom("at", (self.room,)))

    def scene(self, outcome: CommandOutcome) -> Scene:
        """Sums up after a command. Each change that did not come through `do` was only shown."""
        facts = frozenset(self.facts)
        revealed = (facts ^ self._last_facts) - self._done
        self._last_facts, self._done = facts, set()
        return Scene(
            objects=dict(self._objects),
            facts=facts,
            aims=(self._aim,),
            kinds=dict(self._kinds),
            unexplored=tuple(self._unexplored),
            unseen=frozenset(self._unseen),
            denied=frozenset(self._denied),
            outcome=outcome,
            revealed=revealed,
        )

    def do(self, gained: Iterable[Atom] = (), lost: Iterable[Atom] = ()) -> None:
        """Notes changes that the text tells as the player's own deed."""
        gained, lost = set(gained), set(lost)
        self.facts = (self.facts - lost) | gained
        self._done |= gained | lost

    def meet(self, name: str, type_name: str) -> str:
        """Returns the object for a name, which may be new."""
        thing = symbol(name)
        if thing not in self.names:
            self.names[thing], self._objects[thing] = name, (type_name,)
            self._classify(thing, name)
        return thing

    def neighbour(self, direction: str) -> str | None:
        """Returns the room that is known to lie that way, whether or not an exit leads there."""
        position = _beside(self.positions[self.room], direction)
        return next((room for room, at in self.positions.items() if at == position), None)

    def whereabouts(self, item: str) -> set[Atom]:
        return {atom for atom in self.facts if atom.name in ("in", "holding") and atom.args[0] == item}

    def walk(self, direction: str) -> None:
        left, self.room = self.room, self._room_at(_beside(self.positions[self.room], direction))
        self.do([Atom("at", (self.room,))], [Atom("at", (left,))])

    def see_room(self, description: RoomDescription) -> None:
        room = self.room
        self._classify(room, description.name)
        self.see_contents(room, description.floor)
        for name, is_container, contents in description.furniture:
            piece = self.meet(name, "furniture")
            self._see_part(piece, [room], is_container, is_closed=contents is None)
            if contents is not None:
                self.see_contents(piece, contents)
            elif piece not in self._seen_inside:
                self._unexplored[piece] = None
        for direction, door, is_closed in description.exits:
            beyond = self._room_at(_beside(self.positions[room], direction))
            self.facts |= {Atom("exit", (room, beyond)), Atom("exit", (beyond, room))}
            if door:
                self._see_part(self.meet(door, "door"), [room, beyond], True, is_closed)

    def see_contents(self, place: str, mentions: Iterable[ListedItem]) -> None:
        """Replaces what was believed to be in a room, in a piece of furniture, or in the inventory."""

        def located(item: str) -> Atom:
            return Atom("holding", (item,)) if place == INVENTORY else Atom("in", (item, place))

        self._unexplored.pop(place, None)
        self._seen_inside.add(place)
        self.facts -= set(map(located, self.names))
        for name, adjectives in mentions:
            item = self.meet(name, "item")
            self.facts -= self.whereabouts(item)
            self.facts.add(located(item))
            self.facts |= {
                Atom("raw", (item,)) if word == "raw" else Atom("is", (item, word)) for word in adjectives
            }

    def see_recipe(self, recipe: Recipe) -> None:
        self.do([RECIPE_READ])
        self.facts |= {Atom("ingredient", (self.meet(name, "item"),)) for name in recipe.ingredients}
        wishes = [(self.meet(name, "item"), style) for name, style in recipe.directions]
        self.facts |= {Atom("calls-for", wish) for wish in wishes}
        self._aim = Aim(all_of(*(Atom("is", wish) for wish in wishes), Atom("eaten", (MEAL,))))

    def lose_track_of(self, atoms: Iterable[Atom]) -> None:
        """Notes that the text no longer tells whether these have become true."""
        self._unseen |= set(atoms) - self.facts

    def _see_part(self, part: str, rooms: list[str], is_openable: bool, is_closed: bool) -> None:
        self.facts |= {Atom("stands", (part, room)) for room in rooms}
        (self.facts if is_openable else self._denied).add(Atom("openable", (part,)))
        (self.facts.add if is_closed else self.facts.discard)(Atom("closed", (part,)))

    def _room_at(self, position: Position) -> str:
        for room, at in self.positions.items():
            if at == position:
                return room
        room = f"room-{len(self.positions) + 1}"
        self.positions[room], self._objects[room], self._unexplored[room] = position, ("room",), None
        return room

    def _classify(self, thing: str, name: str) -> None:
        kind = self._kinds[thing] = name.replace(" ", "-")
        self._objects[kind] = ("kind",)
        self.facts.add(Atom("is-a", (thing, kind)))


def _beside(position: Position, direction: str) -> Position:
    return position[0] + DIRECTIONS[direction][0], position[1] + DIRECTIONS[direction][1]
