"""Parses TextWorld's prose: a room's description, a list of things, and the recipe."""

import re
from typing import NamedTuple

# The prose is full of jokes about things that are not there, so furniture is known by its nouns.
_CONTAINERS = ("fridge", "refrigerator", "oven", "bbq", "toolbox")
_SUPPORTERS = (
    *("patio table", "patio chair", "table", "kitchen island", "counter", "stove", "shelf", "showcase"),
    *("sofa", "couch", "bed", "toilet", "workbench"),
)
_FURNITURE = re.compile(rf"\b(?:{'|'.join((*_SUPPORTERS, *_CONTAINERS))})\b")

DIRECTIONS = {"north": (0, 1), "south": (0, -1), "east": (1, 0), "west": (-1, 0)}
PARTICIPLES = {
    "slice": "sliced",
    "dice": "diced",
    "chop": "chopped",
    "fry": "fried",
    "roast": "roasted",
    "grill": "grilled",
}
_ADJECTIVES = (*PARTICIPLES.values(), "burned", "raw")
_DIRECTION = "|".join(DIRECTIONS)


class ListedItem(NamedTuple):
    """An item as a list gives it, such as "a sliced raw red potato"."""

    name: str
    adjectives: tuple[str, ...]


class Furniture(NamedTuple):
    name: str
    is_container: bool
    contents: list[ListedItem] | None  # None if it is closed


class Exit(NamedTuple):
    direction: str
    door: str = ""
    is_closed: bool = False


class RoomDescription(NamedTuple):
    name: str
    furniture: list[Furniture]
    exits: list[Exit]
    floor: list[ListedItem]


class Recipe(NamedTuple):
    ingredients: list[str]
    directions: list[tuple[str, str]]  # each an ingredient, and what it is to be


def read_room(text: str) -> RoomDescription | None:
    """All the functions here take text in lower case."""
    if not (heading := re.search(r"^-= (.+) =-$", text, re.M)):
        return None
    body = text[heading.end() :]
    doors = re.findall(rf"there is an? (open|closed) ([\w -]+?) leading ({_DIRECTION})", body)
    exits = [Exit(direction, name, state == "closed") for state, name, direction in doors]
    exits += map(Exit, re.findall(rf"(?:exit to the|try going) ({_DIRECTION})", body))
    floor = re.search(r"^there (?:is|are) (.*) on the floor\.", body, re.M)
    return RoomDescription(heading[1], _read_furniture(body), exits, read_list(floor[1]) if floor else [])


def read_list(text: str) -> list[ListedItem]:
    """Reads "a raw egg, some milk and an apple"."""
    mentions = []
    for entry in re.split(r", | and ", text):
        article, *words = entry.split() or [""]
        if article in ("a", "an", "some"):
            name = " ".join(word for word in words if word not in _ADJECTIVES)
            mentions.append(ListedItem(name, tuple(word for word in words if word in _ADJECTIVES)))
    return mentions


def read_recipe(text: str) -> Recipe | None:
    if not (found := re.search(r"ingredients:\n(.*?)\s*directions:\n(.*)", text, re.S)):
        return None
    steps = re.findall(rf"^\s*({'|'.join(PARTICIPLES)}) the (.+)$", found[2], re.M)
    ingredients = [line.strip() for line in found[1].splitlines()]
    return Recipe(ingredients, [(name.strip(), PARTICIPLES[verb]) for verb, name in steps])


def _read_furniture(body: str) -> list[Furniture]:
    """The sentences about one piece run from its first mention to that of the next."""
    starts: dict[str, int] = {}
    for mention in _FURNITURE.finditer(body):
        starts.setdefault(mention[0], mention.start())
    ends = [*list(starts.values())[1:], len(body)]
    furniture = []
    for (name, start), end in zip(starts.items(), ends, strict=False):
        about = body[start:end]
        listed = (
            re.search(rf"the {name} contains ([^.!]*)", about)
            or re.search(rf"on the {name} you (?:can )?(?:see|make out) ([^.!]*)", about)
            or re.search(rf"you see ([^.!]*) on the {name}", about)
        )
        is_container = name in _CONTAINERS
        is_closed = (
            is_container and not listed and "empty" not in about
        )  # an open one gets a word on its inside
        furniture.append(
            Furniture(name, is_container, None if is_closed else read_list(listed[1] if listed else ""))
        )
    return furniture
