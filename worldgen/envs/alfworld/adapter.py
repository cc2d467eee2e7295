"""Reads ALFWorld's text into facts, and writes actions as commands, in the current or legacy wording."""

import re
from collections.abc import Callable, Sequence
from importlib import resources

from worldgen.envs.adapter import Hiding, Scene, Vocabulary
from worldgen.envs.alfworld.goals import Chore, read_chore
from worldgen.envs.alfworld.scene_graph import NAME, SceneGraph, symbol
from worldgen.runs.events import ModelCall
from worldgen_planner import Atom, Step, parse_domain

REFUSAL = "Nothing happens."
TASK_PREFIX = "Your task is to:"
VOCABULARY = Vocabulary(
    parse_domain(
        resources.files("worldgen.envs.alfworld").joinpath("vocabulary.pddl").read_text("utf-8")
    ).value,
    frozenset({"openable", "portable", "heatable", "coolable", "washable", "switchable", "can-hold"}),
    Hiding("in", "item"),
    kind_predicate="is-a",
)

_COMMANDS = {
    "go-to": "go to {}",
    "open": "open {}",
    "close": "close {}",
    "take": "take {} from {}",
    "put": "move {} to {}",
    "heat": "heat {} with {}",
    "cool": "cool {} with {}",
    "clean": "clean {} with {}",
    "use": "use {}",
}
_LEGACY_PUT = "put {} in/on {}"
_PATTERNS = {
    **{action: command.replace("{}", f"(?:the )?({NAME})") for action, command in _COMMANDS.items()},
    "put": rf"(?:move|put) (?:the )?({NAME}) (?:to|in/on|in|on) (?:the )?({NAME})",
}
_ANY_COMMAND = re.compile(
    "|".join(
        [
            *(rf"\b{pattern}" for pattern in _PATTERNS.values()),
            rf"\bexamine {NAME}",
            r"^\W*(?:look|inventory)\W*$",
        ]
    ),
    re.M,
)
_INSTRUCTIONS = """\
You are doing a chore in a text game. Things have numbered names, such as "cabinet 2". The commands are:
go to RECEPTACLE; open RECEPTACLE; close RECEPTACLE; take ITEM from RECEPTACLE; move ITEM to RECEPTACLE; \
heat ITEM with RECEPTACLE; cool ITEM with RECEPTACLE; clean ITEM with RECEPTACLE; use ITEM; \
examine RECEPTACLE.
"Nothing happens." means that the command was refused."""


def task_in(opening: str) -> str:
    return opening.rpartition(TASK_PREFIX)[2].strip().partition("\n")[0]


def read_template(sentence: str, room: set[str]) -> list[Chore]:
    return [chore] if (chore := read_chore(sentence)) else []


class AlfworldAdapter:
    """`read_task` gets the task's sentence and the kinds of receptacle, and ranks the readings.

    `task_calls` is where it keeps the model calls that it made for the latest task, for the log.
    """

    vocabulary = VOCABULARY
    instructions = _INSTRUCTIONS
    task_in = staticmethod(task_in)

    def __init__(
        self,
        read_task: Callable[[str, set[str]], Sequence[Chore]] = read_template,
        task_calls: Sequence[ModelCall] = (),
    ) -> None:
        self._read_task, self.task_calls = read_task, task_calls
        self._graph = SceneGraph("", [])
        self._legacy = self._knows_wording = False

    def observe(self, observation: str, command: str | None) -> Scene:
        if command is None:
            # A harness may put worked examples first, so the room is the one before the last task.
            room = observation.rpartition(TASK_PREFIX)[0].rpartition("you see")[2]
            kinds = {name.split()[0] for name in re.findall(NAME, room)}
            self._graph = SceneGraph(room, self._read_task(task_in(observation), kinds) if kinds else [])
            self._legacy = self._knows_wording = False
            return self._graph.scene("done")
        action, args = self.step_for(command) or ("", ())
        if REFUSAL in observation:
            if examined := re.fullmatch(f"examine ({NAME})", command):
                self._graph.out_of_sight(symbol(examined[1]))
            excused = action == "go-to" and self._graph.share_location(args[0])
            if action == "put" and not self._knows_wording:  # so the other wording gets a try
                excused = self._legacy = not self._legacy
            return self._graph.scene("excused" if excused else "refused")
        if action == "go-to":
            self._graph.arrive(args[0])
        if "You arrive at " in observation:  # unless a harness has cut it off, as ReAct's does
            self._legacy, self._knows_wording = "You arrive at loc " in observation, True
        self._knows_wording |= action == "put"
        self._graph.read(observation)
        return self._graph.scene("done")

    def command_for(self, step: Step) -> str:
        template = _LEGACY_PUT if step.name == "put" and self._legacy else _COMMANDS[step.name]
        return template.format(*(arg.replace("-", " ") for arg in step.args))

    def step_for(self, command: str) -> Step | None:
        for action, pattern in _PATTERNS.items():
            if found := re.fullmatch(pattern, command):
                args = [symbol(name) for name in found.groups()]
                if action == "use":  # the command leaves out where the item stands
                    args.append(self._graph.place_of(args[0]) or "nowhere")
                return Atom(action, tuple(args))
        return None

    def commands_in(self, text: str) -> list[str]:
        written = [found[0] for found in _ANY_COMMAND.finditer(text.lower())]
        steps = map(self.step_for, written)
        return [
            self.command_for(step) if step else re.sub(r"^\W+|\W+$", "", command)
            for command, step in zip(written, steps, strict=True)
        ]

    def look_at(self, place: str) -> str:
        return f"examine {place.replace('-', ' ')}"
