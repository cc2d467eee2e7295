"""What the Tab key offers."""

import re
from collections.abc import Collection, Iterable

from worldgen.explorer.commands import QUIT, TAKE_A_STEP
from worldgen.explorer.walk import Explorer
from worldgen_planner.model import ROOT_TYPE, objects_by_type


def completions(explorer: Explorer, commands: Collection[str], line: str) -> list[str]:
    """The words that can stand where the line's last word is being typed."""
    *before, partial = re.split(r"[\s()]+", line.lower().lstrip(" \t("))
    return sorted({word for word in _candidates(explorer, commands, before) if word.startswith(partial)})


def _candidates(explorer: Explorer, commands: Collection[str], before: list[str]) -> Iterable[str]:
    domain, members = explorer.domain, objects_by_type(explorer.domain, explorer.problem)
    if not before:
        return [*commands, QUIT[0], *domain.actions]
    command, *words = before
    if command == "state":
        return ["all", *domain.predicates, *domain.functions, *members[ROOT_TYPE]]
    if command == "actions":
        return [*domain.actions, *members[ROOT_TYPE]]
    if command == "plan" and command not in domain.actions:
        return [] if words else ["optimal"]
    if command not in TAKE_A_STEP:
        words = before
    if command != "why":
        possible = [[step.name, *step.args] for step in explorer.actions()]
        if following := [step[len(words)] for step in possible if step[:-1][: len(words)] == words]:
            return following

    # For a step that is refused, any object of the parameter's type.
    if not words:
        return domain.actions
    if (action := domain.actions.get(words[0])) and len(words) <= len(action.parameters):
        return [name for kind in action.parameters[len(words) - 1].types for name in members[kind]]
    return ["because"] * (command == "forbid" and "because" not in words)
