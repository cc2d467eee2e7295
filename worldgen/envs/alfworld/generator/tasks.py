"""Sets a task in a room. Each is solvable by construction, and none is solved at the start."""

from random import Random
from typing import NamedTuple

from worldgen.envs.alfworld.generator.rooms import Room, random_room

LAMP = "DeskLamp"


class TaskType(NamedTuple):
    sentences: tuple[str, ...]
    goal: str
    trait: str = "portable"  # that the item needs
    tool: str = ""  # a kind that the room needs
    item_count: int = 1


class DrawnTask(NamedTuple):
    room: Room
    item: str
    target: str  # the kind of receptacle to put it in, or the lamp to look at it by
    sentence: str
    goal: str


def _placed(*conditions: str) -> str:
    needs = " ".join(["(isA ?o {item}Type) (isA ?r {target}Type) (inside ?o ?r)", *conditions])
    return f"(exists (?o - item ?r - receptacle) (and {needs}))"


def _treated(verb: str, adjective: str, trait: str, tool: str) -> TaskType:
    sentences = f"put a {adjective} {{item}} in {{target}}", f"{verb} some {{item}} and put it in {{target}}"
    return TaskType(sentences, _placed(f"(is{adjective.title()} ?o)"), trait, tool)


_TASK_TYPES = {
    "pick_and_place_simple": TaskType(("put a {item} in {target}", "put some {item} on {target}"), _placed()),
    "look_at_obj_in_light": TaskType(
        ("look at {item} under the {target}", "examine the {item} with the {target}"),
        "(exists (?o ?lamp - item ?r - receptacle ?s - spot) (and (isA ?o {item}Type) (carried ?o)"
        " (isA ?lamp {target}Type) (lit ?lamp) (inside ?lamp ?r) (reachedFrom ?r ?s) (standingOn ?s)))",
        tool=LAMP,
    ),
    "pick_clean_then_place_in_recep": _treated("clean", "clean", "cleanable", "SinkBasin"),
    "pick_heat_then_place_in_recep": _treated("heat", "hot", "heatable", "Microwave"),
    "pick_cool_then_place_in_recep": _treated("cool", "cool", "coolable", "Fridge"),
    "pick_two_obj_and_place": TaskType(
        ("put two {item} in {target}", "find two {item} and put them in {target}"),
        _placed(
            "(exists (?other - item) (and (isA ?other {item}Type) (inside ?other ?r) (not (= ?o ?other))))"
        ),
        item_count=2,
    ),
}


def random_task(rng: Random, task_type: str) -> DrawnTask:
    recipe = _TASK_TYPES[task_type]
    while not (options := _options(room := random_room(rng), recipe)):
        pass
    item, target = rng.choice(options)
    sentence = rng.choice(recipe.sentences).format(item=item, target=target).lower()
    return DrawnTask(room, item, target, sentence, recipe.goal.format(item=item, target=target))


def _options(room: Room, recipe: TaskType) -> list[tuple[str, str]]:
    """The kinds of item and target with which the room allows the task."""
    furniture = {receptacle.kind for receptacle in room.receptacles}
    kinds = {item.kind.name: item.kind for item in room.items}
    if recipe.tool and recipe.tool not in furniture | kinds.keys():
        return []
    options = []
    for name, kind in kinds.items():
        places = [room.receptacles[item.place].kind for item in room.items if item.kind is kind]
        if recipe.trait in kind.traits and len(places) >= recipe.item_count:
            elsewhere = (furniture & kind.places.keys()) - {*places, recipe.tool}
            options += [(name, target) for target in ([LAMP] if recipe.tool == LAMP else sorted(elsewhere))]
    return options
