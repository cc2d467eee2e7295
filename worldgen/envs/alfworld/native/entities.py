"""The names by which a player knows a game's objects."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

Shuffle: TypeAlias = Callable[[list[str]], None]

_SEPARATOR = "_bar_"
_SPELLED_OUT = {"_minus_": "-", "_plus_": "+", "_dot_": ".", "_comma_": ","}


class Entity(NamedTuple):
    """Its fields are those that a template may read. PDDL games leave most of them empty."""

    id: str
    type: str
    name: str
    definite: str = "the"
    indefinite: str = "a"
    noun: None = None
    adj: None = None
    desc: None = None
    room_type: None = None
    synonyms: None = None

    def __str__(self) -> str:
        return self.name


def numbered_names(ids: list[str]) -> dict[str, str]:
    """`mug_bar_1` and `mug_bar_2` become "mug 2" and "mug 1": each kind counts down."""
    names = {}
    counts: Counter[str] = Counter()
    for name in reversed(ids):
        kind, separator, _ = name.partition(_SEPARATOR)
        if "_" in kind:
            for word, character in _SPELLED_OUT.items():
                kind = kind.replace(word, character)
        if separator:
            kind += "basin" if "basin" in name else ""  # a basin's id begins with that of its sink or tub
            counts[kind] += 1
        names[name] = f"{kind} {counts[kind] if separator else ''}"
    return names
