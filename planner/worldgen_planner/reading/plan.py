"""Reads a plan: IPC's one `(action args)` a line, also numbered, timed or without parentheses.

A planner's log may stand before and after the steps. A line that could be a mistyped step is never log.
"""

import os
import re
from collections.abc import Container
from typing import NamedTuple

from worldgen_planner.encoding import read_pddl
from worldgen_planner.model import Atom, Domain, Step
from worldgen_planner.reading.source import Reading, Source

# "3.", "0.000:", "step 3:" or a bullet. A number with no mark after it may also begin a sentence.
_LABEL = r"\s*(?:(?:step\s*)?(?:(?P<time>\d+\.\d+)|\d+)\s*(?:[:.)]|(?P<unmarked>\s))|[-*\u2022]\s)"
_DECORATION = r"\[[\d.]+\]|\[d:[\d.]+; *c:[\d.]+\]|[,`]|-+waiting-+"  # such as a duration
_COST = r"(?<=\s)\([\d.]+\)\s*$"
_STEPS = r"(?:\s*\([^()]*\))+\s*"
_BARE_STEP = r"\s*[\w-]+(\([^()]*\)|[^():]*)\s*"
_WORDS_ALONE = r"[\w\s-]+"
_GOAL_STEP = Atom("reach-goal")  # which FF and its heirs add for a goal that is no plain conjunction


class _Line(NamedTuple):
    offset: int
    steps: list[Step]  # none if it cannot be read as any
    time: float | None
    is_meant: bool  # as a step, whether or not it can be read as one
    is_words_alone: bool


def read_plan(
    path: str | os.PathLike[str], domain: Domain, *, objects: Container[str] = ()
) -> Reading[tuple[Step, ...]]:
    return parse_plan(read_pddl(path), domain, os.fspath(path), objects=objects)


def parse_plan(
    text: str, domain: Domain, file: str = "plan", *, objects: Container[str] = ()
) -> Reading[tuple[Step, ...]]:
    """Whether the steps are the domain's is left to the validator. `objects` help tell one from a log."""
    source = Source(text, file)
    found = (_read_line(match, domain, objects) for match in re.finditer(r".+", source.text))
    lines = [line for line in found if line]
    meant = [at for at, line in enumerate(lines) if line.is_meant]
    first, end = (meant[0], meant[-1] + 1) if meant else (0, len(lines))
    if end < len(lines) and _may_be_a_last_step(lines[end], lines[end - 1], source.text):
        end += 1
    if log := lines[:first] + lines[end:]:
        message = f"{len(log)} lines around the steps are" if log[1:] else "this line is"
        source.report("warning", "bad-step", log[0].offset, f"{message} no step, and left out")
    body = lines[first:end]
    for line in body:
        if not (line.steps and meant):
            source.error("bad-step", line.offset, "expected a step, as in (action object ...)")
    if all(line.time is not None for line in body):
        body.sort(key=lambda line: line.time or 0)
    steps = [step for line in body for step in line.steps]
    if steps[-1:] == [_GOAL_STEP] and _GOAL_STEP.name not in domain.actions:
        message = f"{steps.pop()} is a planner's own step, which the domain lacks; it is left out"
        source.report("warning", "added-step", body[-1].offset, message)
    return source.finish(tuple(steps))


def _read_line(match: re.Match[str], domain: Domain, objects: Container[str]) -> _Line | None:
    """Returns None for a blank line or a comment."""
    written = re.sub(_DECORATION, " ", match[0].lower()).partition(";")[0]
    label = re.match(_LABEL, written)
    bare, has_cost = re.subn(_COST, "", written[label.end() if label else 0 :])
    if not bare.split() or match[0].lstrip().startswith(("```", "#")):
        return None
    words = re.findall(r"[^\s()]+", bare)
    is_marked = bool(label and not label["unmarked"])
    listed: list[list[str]] = []
    if re.fullmatch(_STEPS, bare):
        listed = [inner.split() for inner in re.findall(r"\(([^()]*)\)", bare)]
    elif re.fullmatch(_BARE_STEP, bare):
        listed = [words]
    has_the_form = bare.lstrip().startswith("(") or (bool(listed) and (is_marked or bool(has_cost)))
    is_meant = has_the_form or _resembles_a_step(bare, domain, objects)
    steps = [Atom(one[0], tuple(one[1:])) for one in listed] if all(listed) else []
    if steps and not (has_the_form or label or words[0] in (*domain.actions, _GOAL_STEP.name)):
        steps = steps if words[1:] and all(word in objects for word in words[1:]) else []
    time = float(label["time"]) if label and label["time"] else None
    return _Line(match.start(), steps, time, is_meant, bool(re.fullmatch(_WORDS_ALONE, bare)))


def _resembles_a_step(text: str, domain: Domain, objects: Container[str]) -> bool:
    from difflib import get_close_matches  # which `plan` does not need

    name, *args = re.findall(r"[\w-]+", text) or [""]
    known = [arg in objects for arg in args]
    if known and all(known):
        return True
    likely = [name] if name in domain.actions else get_close_matches(name, domain.actions, cutoff=0.75)
    if not likely:
        return str(name) == _GOAL_STEP.name
    is_plain = bool(re.fullmatch(r"[\w\s()-]+", text))
    return any(known) or (
        is_plain and any(len(domain.actions[one].parameters) == len(args) for one in likely)
    )


def _may_be_a_last_step(line: _Line, before: _Line, text: str) -> bool:
    """Bare words right under a step are too like one to be left out."""
    return line.is_words_alone and text.count("\n", before.offset, line.offset) == 1
