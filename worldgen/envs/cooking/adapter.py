"""Reads a cooking game's answers into facts, and writes actions as commands."""

import re
from importlib import resources

from worldgen.envs.adapter import Scene, Vocabulary
from worldgen.envs.cooking.descriptions import DIRECTIONS, PARTICIPLES, read_list, read_recipe, read_room
from worldgen.envs.cooking.house import INVENTORY, MEAL, House, symbol
from worldgen_planner import Atom, Step, parse_domain

VOCABULARY = Vocabulary(
    parse_domain(
        resources.files("worldgen.envs.cooking").joinpath("vocabulary.pddl").read_text("utf-8")
    ).value,
    kind_level=frozenset({"openable", "food", "edible"}),
    kind_predicate="is-a",
)

_NAME = r"(?:the )?([a-z][a-z -]*?)"
_PATTERNS = {
    **{verb: f"{verb} {_NAME}" for verb in ("open", "close", "drop", "read", "eat")},
    **{verb: f"{verb} {_NAME} with {_NAME}" for verb in ("slice", "dice", "chop", "cook")},
    "take": f"take {_NAME}(?: from [a-z -]+)?",
    "prepare": "prepare (?:the )?meal",
}
_WALK = rf"(?:go )?({'|'.join(DIRECTIONS)})"
_ONLY_LOOKS = f"look|inventory|examine {_NAME}"
_COOKED = ("fried", "roasted", "grilled")
_INSTRUCTIONS = """\
You are cooking a meal in a text game. A mistake with an ingredient loses it. The commands are:
go DIRECTION; open THING; close THING; take ITEM; drop ITEM; read ITEM; slice ITEM with ITEM; \
dice ITEM with ITEM; chop ITEM with ITEM; cook ITEM with THING; prepare meal; eat ITEM; look; inventory."""


class CookingAdapter:
    vocabulary = VOCABULARY
    instructions = _INSTRUCTIONS

    def __init__(self) -> None:
        self._house = House()

    def observe(self, observation: str, command: str | None) -> Scene:
        text = observation.lower()
        if command is None:
            self._house = House()
        elif (walk := re.fullmatch(_WALK, command.lower())) and read_room(text):
            self._house.walk(walk[1])
        is_understood = self._read_sights(text) or self._read_deed(text)
        only_looked = re.fullmatch(_ONLY_LOOKS, command or "look") and "any such thing" not in text
        return self._house.scene("done" if is_understood or only_looked else "refused")

    def command_for(self, step: Step) -> str:
        if step.name == "go":
            (x, y), (to_x, to_y) = (self._house.positions[room] for room in step.args)
            ways = [way for way, offset in DIRECTIONS.items() if offset == (to_x - x, to_y - y)]
            return f"go {ways[0] if ways else 'nowhere'}"
        names = [self._house.names[arg] for arg in step.args] or ["meal"]
        return f"{step.name} {' with '.join(names)}"

    def step_for(self, command: str) -> Step | None:
        if walk := re.fullmatch(_WALK, command):
            return Atom("go", (self._house.room, self._house.neighbour(walk[1]) or "nowhere"))
        for action, pattern in _PATTERNS.items():
            if found := re.fullmatch(pattern, command):
                return Atom(action, tuple(map(symbol, found.groups())))
        return None

    def commands_in(self, text: str) -> list[str]:
        """Names have no fixed length, so a command must run to the end of its line or sentence."""
        any_command = "|".join([*_PATTERNS.values(), rf"go {_WALK}", _ONLY_LOOKS])
        found = re.finditer(rf"\b(?:{any_command})(?=\s*(?:[^\w\s-]|$))", text.lower(), re.M)
        return [command[0] for command in found]

    def look_at(self, place: str) -> str:
        return "inventory" if place == INVENTORY else "look"

    def _read_sights(self, text: str) -> bool:
        """Returns whether the text showed a room, the recipe or the inventory."""
        if room := read_room(text):
            self._house.see_room(room)
        elif recipe := read_recipe(text):
            self._house.see_recipe(recipe)
        elif carried := re.match(r"\s*you are carrying(?:: ([^.]*)| nothing)", text):
            self._house.see_contents(INVENTORY, read_list(carried[1] or ""))
        else:
            return False
        return True

    def _read_deed(self, text: str) -> bool:
        """Returns whether the text tells of something that the player did."""
        house, sentence = self._house, text.strip().partition("\n")[0]
        if sentence.startswith("("):  # the parser's guess at what was meant comes first
            sentence = text.strip().partition("\n")[2].strip().partition("\n")[0]
        if found := re.match(rf"you open {_NAME}(?:, revealing (.*))?\.", sentence):
            part = house.meet(found[1], "furniture")
            house.do(lost=[Atom("closed", (part,))])
            house.see_contents(part, read_list(found[2] or ""))
        elif found := re.match(rf"you close {_NAME}\.", sentence):
            house.do([Atom("closed", (house.meet(found[1], "furniture"),))])
        elif sentence.startswith("adding the meal to your inventory"):
            ingredients = [atom.args for atom in house.facts if atom.name == "ingredient"]
            house.do([Atom("holding", (MEAL,))], [Atom("holding", args) for args in ingredients])
        elif found := re.match(
            rf"you (pick up|\w+) the {_NAME}(?: (?:from|on|into) the {_NAME})?[.!]", sentence
        ):
            return self._read_handling(*found.groups())
        else:
            return False
        return True

    def _read_handling(self, verb: str, name: str, place: str | None) -> bool:
        """Reads "You VERB the NAME", which may go on "from the PLACE"."""
        house, item = self._house, symbol(name)
        is_carried_but_unlisted = item not in house.names and verb not in ("take", "pick up", "drop")
        if is_carried_but_unlisted:
            return verb in ("put", "eat", "drink", "burned", *_COOKED, *PARTICIPLES)
        house.meet(name, "item")
        if verb in ("take", "pick up"):
            house.do([Atom("holding", (item,))], house.whereabouts(item))
        elif verb in ("drop", "put"):
            holder = house.meet(place, "furniture") if verb == "put" and place else house.room
            house.do([Atom("in", (item, holder))], house.whereabouts(item))
        elif verb in ("eat", "drink"):
            house.do([Atom("eaten", (item,))], house.whereabouts(item))
        elif verb in PARTICIPLES:
            house.do([Atom("is", (item, PARTICIPLES[verb]))])
        elif verb in (*_COOKED, "burned"):
            house.do([Atom("is", (item, verb))], [Atom("raw", (item,))])
            if verb == "burned":  # the word takes the place of "fried" and its like
                house.lose_track_of(Atom("is", (item, style)) for style in _COOKED)
        else:
            return False
        return True
