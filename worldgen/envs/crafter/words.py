"""The names of Crafter's things, commands and achievements, and the vocabulary that is made of them."""

from collections.abc import Callable
from functools import cache
from re import Match

from worldgen.envs.adapter import Body, Vocabulary
from worldgen.envs.crafter.view import CAPACITY, DIRECTIONS, VITALS
from worldgen_planner import Atom, parse_domain

TERRAIN = ("grass", "sand", "path", "tree", "water", "lava", "stone", "coal", "iron", "diamond")
STATIONS = ("table", "furnace")
MATERIALS = (*TERRAIN, *STATIONS)
ANIMALS = ("cow", "zombie", "skeleton")
PLANTS = ("plant", "ripe_plant")
RESOURCES = ("sapling", "wood", "stone", "coal", "iron", "diamond")
TOOLS = ("wood_pickaxe", "wood_sword", "stone_pickaxe", "stone_sword", "iron_pickaxe", "iron_sword")
PLACED = ("stone", "table", "furnace", "plant")
AMOUNTS = (*VITALS, *RESOURCES, *TOOLS)

MOVES = {f"move_{name}": direction for name, direction in DIRECTIONS.items()}
MOVE_TOWARD = {direction: command for command, direction in MOVES.items()}
RECIPES = (*(f"place_{name}" for name in PLACED), *(f"make_{name}" for name in TOOLS))
COMMANDS = ("noop", *MOVES, "do", "sleep", *RECIPES)

EVENTS = tuple(f"{event}_{kind}" for event in ("touch", "shot_by") for kind in (*ANIMALS, "ripe_plant"))
ACTIONS = (
    *(f"{verb}_{material}" for verb in ("enter", "collect") for material in TERRAIN),
    *RECIPES,
    *(f"kill_{animal}" for animal in ANIMALS),
    *("await_plant", "eat_plant", "sleep"),
    *EVENTS,
)

RESTED = Atom("rested")
ACHIEVEMENTS = (
    *(Atom("collected", (name,)) for name in (*RESOURCES, "drink")),
    *(Atom("placed", (name,)) for name in PLACED),
    *(Atom("made", (name,)) for name in TOOLS),
    *(Atom("killed", (name,)) for name in ANIMALS),
    Atom("eaten", ("plant",)),
    RESTED,
)

PHRASES: dict[
    str, str | Callable[[Match[str]], str]
] = {  # for a model, in place of PDDL and the actions' names
    r"\(or (\(facing .*?\))\)": lambda found: found[1].replace(") (facing ", " or "),
    r"\) \(": ") and (",
    r"\(>= \(have (\w+)\) (\d+)\)": r"\2 \1",
    r"\(> \(have (\w+)\) \d+\)": r"more \1",
    r"\(have (\w+)\) is (\d+)": r"you have \2 \1",
    r"\(near (\w+)\)": r"a \1 in one of the eight cells around you",
    r"\(facing ([\w ]+)\)": r"\1 in front of you",
    r"\((collected|placed|made|killed|eaten) (\w+)\)": r'the achievement "\2 \1"',
    r"\(rested\)": "waking up rested",
    r"\bcollect_(\w+)": r"`do` at \1",
}


@cache
def have(name: str) -> Atom:
    return Atom("have", (name,))


def facing(kind: str) -> Atom:
    return Atom("facing", (kind,))


def near(station: str) -> Atom:
    return Atom("near", (station,))


_DECLARATIONS = f"""(define (domain crafter) (:requirements :typing :numeric-fluents) (:types kind)
  (:constants {" ".join(dict.fromkeys([*MATERIALS, *ANIMALS, *PLANTS, *AMOUNTS]))} - kind)
  (:predicates (facing ?k - kind) (near ?k - kind) (entered ?k - kind) (collected ?k - kind)
    (placed ?k - kind) (made ?k - kind) (killed ?k - kind) (eaten ?k - kind) (rested))
  (:functions (have ?k - kind))
  {" ".join(f"(:action {name} :parameters ())" for name in ACTIONS)})"""

BODY = Body(
    positional=frozenset({"facing", "near"}),
    life=have("health"),
    needs=(have("drink"), have("food"), have("energy")),
    capacity=CAPACITY,
    events=frozenset(EVENTS),
)
VOCABULARY = Vocabulary(parse_domain(_DECLARATIONS).value, shortest_plans=False, body=BODY)
