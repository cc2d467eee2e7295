"""Writes a task as a game, in ALFWorld's files and folders."""

import json
from collections.abc import Iterator
from pathlib import Path
from random import Random
from string import Template
from typing import Literal, TypeAlias

from worldgen.envs.alfworld.data import TASK_TYPES, GameEntry
from worldgen.envs.alfworld.game_file import GAME_FILE, TASK_FILE, GameFile
from worldgen.envs.alfworld.generator.rooms import Room, packaged_text
from worldgen.envs.alfworld.generator.tasks import LAMP, DrawnTask, random_task
from worldgen.files import write_whole

WordingName: TypeAlias = Literal["current", "legacy"]

WORDINGS = {
    "current": {"destination": "r", "put": "move", "into": "to"},
    "legacy": {"destination": "to", "put": "put", "into": "in/on"},  # ALFWorld before 0.4
}
_CONSTANT_KINDS = {"Microwave", "Fridge", "SinkBasin"}  # the domain declares these


def write_game(folder: Path, seed: int, index: int, wording: WordingName) -> GameEntry:
    """The game depends on the name of the split's folder, the seed and the index, and on nothing else."""
    task_type = TASK_TYPES[index % len(TASK_TYPES)]
    task = random_task(Random(f"{folder.name} {seed} {index}"), task_type)
    trial = f"trial_{seed}_{index:06}"
    name = f"{task_type}-{task.item}-None-{task.target}-{task.room.name}/{trial}"
    grammar = Template(packaged_text("house.twl2")).substitute(WORDINGS[wording], task=task.sentence)
    game = GameFile(packaged_text("house.pddl"), grammar, _problem(trial, task, wording))
    parameters = {
        "object_target": task.item,
        "parent_target": "" if task.target == LAMP else task.target,
        "toggle_target": LAMP if task.target == LAMP else "",
        "mrecep_target": "",
        "object_sliced": False,
    }
    about = {"task_id": trial, "task_type": task_type, "pddl_params": parameters}
    write_whole(folder / name / TASK_FILE, json.dumps(about))
    write_whole(folder / name / GAME_FILE, json.dumps({**game._asdict(), "solvable": True}))
    return GameEntry(folder / name / GAME_FILE, name, task_type)


def _problem(name: str, task: DrawnTask, wording: WordingName) -> str:
    room = task.room
    receptacles = [_id(each.kind, index) for index, each in enumerate(room.receptacles)]
    items = [_id(each.kind.name, index) for index, each in enumerate(room.items)]
    spots = [_id("loc", spot) for spot in range(max(each.spot for each in room.receptacles) + 2)]
    kinds = {each.kind for each in room.receptacles} | {each.kind.name for each in room.items}
    objects = {
        "spot": spots,
        "receptacle": receptacles,
        "item": items,
        "kind": [f"{kind}Type" for kind in sorted(kinds - _CONSTANT_KINDS)],
    }
    facts = [f"standingOn {spots[-1]}", *_facts(room, spots, receptacles, items)]
    if wording == "current":
        facts.append("helpOffered")
    lines = [
        f"(define (problem {name}) (:domain house)",
        "(:objects",
        *(f"  {' '.join(names)} - {type_name}" for type_name, names in objects.items()),
        ") (:init",
        *(f"  ({fact})" for fact in facts),
        f") (:goal {task.goal}))",
    ]
    return "\n".join(lines)


def _facts(room: Room, spots: list[str], receptacles: list[str], items: list[str]) -> Iterator[str]:
    for name, receptacle in zip(receptacles, room.receptacles, strict=True):
        yield f"isA {name} {receptacle.kind}Type"
        yield f"reachedFrom {name} {spots[receptacle.spot]}"
        if receptacle.has_door:
            yield f"hasDoor {name}"
    for name, item in zip(items, room.items, strict=True):
        yield f"isA {name} {item.kind.name}Type"
        yield f"inside {name} {receptacles[item.place]}"
        yield from (f"{trait} {name}" for trait in item.kind.traits)
    furniture = {receptacle.kind for receptacle in room.receptacles}
    for kind in {item.kind.name: item.kind for item in room.items}.values():
        yield from (f"suits {place}Type {kind.name}Type" for place in kind.places if place in furniture)


def _id(kind: str, number: int) -> str:
    """In the form from which both engines make a name such as "sinkbasin 1"."""
    stem, basin, _ = kind.partition("Basin")
    return f"{stem}_bar_{number:03}{basin}"
