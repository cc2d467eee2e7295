"""All that a player sees at one moment, and its text. Nothing else passes from the game to the agent."""

import re
from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from worldgen.errors import InputError

Cell: TypeAlias = complex  # x grows to the right, and y, the imaginary part, downward

DIRECTIONS: dict[str, Cell] = {"left": -1 + 0j, "right": 1 + 0j, "up": -1j, "down": 1j}
DIRECTION_NAMES = {direction: name for name, direction in DIRECTIONS.items()}
COLUMNS, ROWS = range(-4, 5), range(-3, 4)
WINDOW = [complex(x, y) for y in ROWS for x in COLUMNS]
EDGE = "edge"  # stands for the cells beyond the map
VITALS = ("health", "food", "drink", "energy")
CAPACITY = 9

_TEXT = re.compile(
    r"Around you:\n(?P<ground>[a-z \n]+)\nCreatures: (?P<creatures>.*)\n"
    r"You (?:sleep|face (?P<facing>left|right|up|down), toward \w+)\.\n"
    r"Status: (?P<vitals>.*)\nInventory: (?P<items>.*)\nReward: (?P<reward>-?[\d.]+)"
)


class View(NamedTuple):
    """Cells are counted from the player."""

    ground: Mapping[Cell, str]
    creatures: Mapping[Cell, str]
    facing: Cell | None  # None while asleep
    amounts: Mapping[str, int]  # the vital signs, and the items that are held
    reward: float


def distance(one: Cell, other: Cell) -> float:
    return abs(one.real - other.real) + abs(one.imag - other.imag)


def write_view(view: View) -> str:
    rows = [" ".join(view.ground[complex(x, y)] for x in COLUMNS) for y in ROWS]
    creatures = [f"{kind} at ({cell.real:.0f}, {cell.imag:.0f})" for cell, kind in view.creatures.items()]
    items = [f"{name} {count}" for name, count in view.amounts.items() if count and name not in VITALS]
    pose = "You sleep."
    if view.facing:
        faced = view.creatures.get(view.facing, view.ground[view.facing])
        pose = f"You face {DIRECTION_NAMES[view.facing]}, toward {faced}."
    return "\n".join(
        [
            "Around you:",
            *rows,
            f"Creatures: {', '.join(creatures) or 'none'}",
            pose,
            f"Status: {', '.join(f'{name} {view.amounts[name]}/{CAPACITY}' for name in VITALS)}",
            f"Inventory: {', '.join(items) or 'empty'}",
            f"Reward: {view.reward:.1f}",
        ]
    )


def read_view(text: str) -> View:
    found = _TEXT.search(text)
    if not found or len(ground := found["ground"].split()) != len(WINDOW):
        raise InputError(f"this is no observation of Crafter, as docs/crafter.md shows one: {text[:80]!r}")
    creatures = re.findall(r"(\w+) at \((-?\d), (-?\d)\)", found["creatures"])
    amounts = re.findall(r"(\w+) (\d+)", f"{found['vitals']} {found['items']}")
    return View(
        ground=dict(zip(WINDOW, ground, strict=True)),
        creatures={complex(int(x), int(y)): kind for kind, x, y in creatures},
        facing=DIRECTIONS.get(found["facing"]),
        amounts={name: int(count) for name, count in amounts},
        reward=float(found["reward"]),
    )
