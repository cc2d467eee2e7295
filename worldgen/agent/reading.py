"""Finds the command in a model's reply, in the forms that published agents write it."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from worldgen.envs.adapter import Adapter

_MAX_COMMAND_LENGTH = 200
_DECORATION = 16  # characters round a command, as in "1. Action: `...`."
_QUOTES = " \t`*\"'"

_THOUGHT = re.compile(r"^[> \t*]*(?:(?:action|act) ?\d*\W{1,4})?(?:think|thought) ?\d*\**:.*", re.I | re.M)
_MARKED = re.compile(
    r"""<action>(?P<tagged>[^<]{0,400})</action>
      | "(?:action|command)"\s*:\s*(?P<quoted>"(?:[^"\\]|\\.){0,400}")(?:[^{}]{0,2000}\})?(?:\s*```)?
      | (?:^[> \t*\#-]*|(?<=[.!?]\ ))(?:next\ |final\ )?(?:action|act|command)\ ?\d*\**:
          [\s*]*(?:```\w*\n)?(?P<labelled>.+)
      | ^[ \t]*>(?P<prompted>.+)""",
    re.I | re.M | re.X,
)


class Reading(NamedTuple):
    command: str  # "" if the reply gives none
    said: str  # the reply up to that command; what follows it is made up, since the game has not answered
    is_known: bool = False  # to the adapter; any other text is sent as it is, for the game to refuse
    is_thought: bool = False  # the reply is a `think:` turn and nothing else


class _Found(NamedTuple):
    command: str
    end: int  # in the reply


def read_reply(reply: str, adapter: Adapter, cut_off: bool = False) -> Reading:
    """Takes the first command that is marked as one, or else one that stands alone, or else one in prose.

    In a reply that was cut off, the last line may be half a command, and prose may be weighing one.
    """
    unthinking = _THOUGHT.sub(lambda thought: _without_thought(thought[0]), reply)
    for mark in _MARKED.finditer(unthinking):
        text = _text_of(mark)
        if cut_off and mark.end() == len(reply) and mark.lastgroup in ("labelled", "prompted"):
            break
        written = mark[mark.lastgroup or 0].strip(" \t`*")  # in JSON, the quotes belong to the command
        if commands := adapter.commands_in(text) or adapter.commands_in(written):
            return Reading(commands[0], reply[: mark.end()], is_known=True)
        if text and mark.lastgroup != "prompted":  # which may be a quotation
            return Reading(text[:_MAX_COMMAND_LENGTH], reply[: mark.end()])
    whole = unthinking.rpartition("\n")[0] if cut_off else unthinking
    lines = [line for line in re.finditer(r".+", whole) if line[0].strip()]
    if found := _alone(lines, adapter) or (None if cut_off else _in_prose(lines, adapter)):
        return Reading(found.command, reply[: found.end], is_known=True)
    if thought := _THOUGHT.search(reply):
        return Reading("", reply[: thought.end()], is_thought=True)
    last_line = "" if cut_off or not lines else lines[-1][0].strip(" \t>")
    return Reading(last_line[:_MAX_COMMAND_LENGTH], reply)


def proposals_in(reply: str, adapter: Adapter, cut_off: bool = False) -> list[str]:
    """Returns the commands that stand alone on a line of a list, in order."""
    whole = reply.rpartition("\n")[0] if cut_off else reply
    lines = [line.strip() for line in _THOUGHT.sub("", whole).splitlines()]
    return list(dict.fromkeys(command for line in lines if (command := _only_command(line, adapter))))


def _without_thought(line: str) -> str:
    """Blanks it up to any action on the same line, so that offsets into the reply still hold."""
    action = re.search(r"(?<=[.!?] )action ?\d*:|<action>", line, re.I)
    if not action:
        return " " * len(line)
    return " " * action.start() + line[action.start() :]


def _text_of(mark: re.Match[str]) -> str:
    if mark["quoted"]:
        try:
            return str(json.loads(mark["quoted"], strict=False)).strip()
        except ValueError:
            return mark["quoted"][1:-1]
    return (mark["tagged"] or mark["labelled"] or mark["prompted"] or "").strip().strip(_QUOTES)


def _alone(lines: list[re.Match[str]], adapter: Adapter) -> _Found | None:
    """A bare line is an action, and the first counts. Items of a list may be a plan, which ends in one."""
    commands = [_only_command(line[0].strip(), adapter) for line in lines]
    found = [(at, _Found(command, lines[at].end())) for at, command in enumerate(commands) if command]
    leading = [(at, one) for at, one in found if _leads(lines[at][0], adapter)]
    bare = (one for at, one in leading if not lines[at][0].rstrip(_QUOTES + "\r").endswith(tuple(".!?:")))
    answered = (one for at, one in leading if commands[at + 1 : at + 2] == [""])
    return next(bare, None) or next(answered, None) or (found[-1][1] if found else None)


def _in_prose(lines: list[re.Match[str]], adapter: Adapter) -> _Found | None:
    found = list(_commands(lines, adapter))
    return found[-1] if found else None


def _commands(lines: list[re.Match[str]], adapter: Adapter) -> Iterator[_Found]:
    for line in lines:
        for command in adapter.commands_in(line[0].strip()):
            yield _Found(command, line.end())


def _only_command(line: str, adapter: Adapter) -> str:
    commands = adapter.commands_in(line)
    return commands[0] if commands and len(line) - len(commands[0]) <= _DECORATION else ""


def _leads(line: str, adapter: Adapter) -> bool:
    """Says whether the line begins with its command, and not with a bullet or other words."""
    text = line.strip().strip("`\"'")
    return adapter.commands_in(text.partition(" ")[2]) != adapter.commands_in(text)
