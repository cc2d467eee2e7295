"""ALFWorld's task sentences, as goals."""

import re
from typing import NamedTuple

from worldgen_planner import Atom
from worldgen_planner.model import EQUALS, Formula, Not, Quantified, Variable, all_of

_SENTENCES = [
    ("look", r"(?:look at|examine)(?: the)? (\w+) (?:under|with) the (\w+)"),
    ("two", r"(?:put|find) two (\w+) (?:and put them )?(?:in|on) (\w+)"),
    ("hot", r"(?:put a hot|heat some) (\w+) (?:and put it )?(?:in|on) (\w+)"),
    ("cool", r"(?:put a cool|cool some) (\w+) (?:and put it )?(?:in|on) (\w+)"),
    ("clean", r"(?:put a clean|clean some) (\w+) (?:and put it )?(?:in|on) (\w+)"),
    ("place", r"put (?:an?|some) (\w+) (?:in|on) (\w+)"),
]


class Chore(NamedTuple):
    template: str  # look, two, hot, cool, clean or place
    item: str  # a kind
    target: str  # the kind of receptacle, or of lamp

    @property
    def wanted(self) -> tuple[str, ...]:
        return {"look": (self.item, self.target), "two": (self.item, self.item)}.get(
            self.template, (self.item,)
        )

    @property
    def goal(self) -> Formula:
        item = _atom("is-a", "?i", self.item)
        if self.template == "look":
            lamp = [_atom("is-a", "?j", self.target), _atom("is-on", "?j"), _atom("in", "?j", "?r")]
            return all_of(_some("?i", item, _atom("holding", "?i")), _some("?j ?r", *lamp, _atom("at", "?r")))
        placed = [item, _atom("is-a", "?r", self.target), _atom("in", "?i", "?r")]
        if self.template == "two":
            second = [_atom("is-a", "?j", self.item), _atom("in", "?j", "?r")]
            return _some("?i ?j ?r", *placed, *second, Not(_atom(EQUALS, "?i", "?j")))
        state = [] if self.template == "place" else [_atom(f"is-{self.template}", "?i")]
        return _some("?i ?r", *state, *placed)


def read_chore(sentence: str) -> Chore | None:
    for template, pattern in _SENTENCES:
        if found := re.fullmatch(pattern, " ".join(sentence.lower().split()).rstrip(".")):
            return Chore(template, *found.groups())
    return None


def _atom(name: str, *args: str) -> Atom:
    return Atom(name, args)


def _some(names: str, *parts: Formula) -> Formula:
    variables = tuple(Variable(name, ("receptacle" if name == "?r" else "item",)) for name in names.split())
    return Quantified("exists", variables, all_of(*parts))
