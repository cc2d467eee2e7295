"""Furnishes a room from the catalogue, and scatters items about it."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from random import Random
from typing import NamedTuple

SHARED_SPOT_CHANCE = 0.15
USUAL_PLACE_WEIGHT = 4  # against 1 for a rare place
ITEM_COUNTS = (0, 1, 1, 2, 2, 3)  # of one portable kind; a fixture comes once


class ItemKind(NamedTuple):
    name: str
    rooms: list[str]
    traits: list[str]
    places: Mapping[str, int]  # the kinds of receptacle that take it, and how often it lies there


class Catalogue(NamedTuple):
    rooms: Mapping[str, Mapping[str, list[int]]]  # the least and the most of each kind of receptacle
    doors: Mapping[str, float]  # the chance that a receptacle of the kind has one
    items: list[ItemKind]


class Receptacle(NamedTuple):
    kind: str
    spot: int
    has_door: bool


class RoomItem(NamedTuple):
    kind: ItemKind
    place: int  # the index of its receptacle


class Room(NamedTuple):
    name: str
    receptacles: list[Receptacle]
    items: list[RoomItem]


@cache
def packaged_text(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


@cache
def catalogue() -> Catalogue:
    data = json.loads(packaged_text("catalogue.json"))
    items = []
    for group in data["items"]:
        places = dict.fromkeys(group["usually"].split(), USUAL_PLACE_WEIGHT)
        places |= dict.fromkeys(group["rarely"].split(), 1)
        for name in group["kinds"].split():
            items.append(ItemKind(name, group["rooms"].split(), group["traits"].split(), places))
    return Catalogue(data["rooms"], data["doors"], items)


def random_room(rng: Random) -> Room:
    name = rng.choice(list(catalogue().rooms))
    receptacles = _furnish(rng, name)
    items = [
        item for kind in catalogue().items if name in kind.rooms for item in _scatter(rng, kind, receptacles)
    ]
    return Room(name, receptacles, items)


def _furnish(rng: Random, room: str) -> list[Receptacle]:
    kinds = [kind for kind, counts in catalogue().rooms[room].items() for _ in range(rng.randint(*counts))]
    spots = [0]
    for _ in kinds[1:]:
        spots.append(spots[-1] + (rng.random() >= SHARED_SPOT_CHANCE))
    rng.shuffle(spots)
    return [
        Receptacle(kind, spot, rng.random() < catalogue().doors.get(kind, 0))
        for kind, spot in zip(kinds, spots, strict=True)
    ]


def _scatter(rng: Random, kind: ItemKind, receptacles: list[Receptacle]) -> list[RoomItem]:
    """A kind of receptacle is drawn first, so that ten cabinets do not crowd out one counter."""
    places = sorted(kind.places.keys() & {receptacle.kind for receptacle in receptacles})
    count = rng.choice(ITEM_COUNTS) if "portable" in kind.traits else 1
    return [
        RoomItem(kind, rng.choice([index for index, each in enumerate(receptacles) if each.kind == place]))
        for place in rng.choices(places, [kind.places[place] for place in places], k=count)
    ]
