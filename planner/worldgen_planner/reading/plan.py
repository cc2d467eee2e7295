"""Reads a plan: IPC's one `(action args)` a line, also numbered, timed or without parentheses."""

import os
import re
from collections.abc import Container

from worldgen_planner.encoding import read_text
from worldgen_planner.model import Atom, Domain, Step
from worldgen_planner.reading.source import Reading, Source

# "3.", "0.000:", "step 3:" or a bullet
_LABEL = r"\s*(?:(?:step\s*)?(?:(?P<time>\d+\.\d+)|\d+)\s*(?:[:.)]|\s)|[-*\u2022]\s)"
_DECORATION = r"\[[\d.]+\]|[,`]"  # such as a duration
_STEPS = r"(?:\s*\([^()]*\))+\s*"
_BARE_STEP = r"\s*[\w-]+(\([^()]*\)|[^():]*)\s*"


def read_plan(
    path: str | os.PathLike[str], domain: Domain, *, objects: Container[str] = ()
) -> Reading[tuple[Step, ...]]:
    return parse_plan(read_text(path), domain, os.fspath(path), objects=objects)


def parse_plan(
    text: str, domain: Domain, file: str = "plan", *, objects: Container[str] = ()
) -> Reading[tuple[Step, ...]]:
    """Whether the steps are the domain's is left to the validator. `objects` help tell one from a title."""
    source = Source(text, file)
    steps: list[tuple[float | None, Step]] = []
    titles: list[int] = []
    for line in re.finditer(r".+", source.text):
        written = line[0].partition(";")[0].lower()
        label = re.match(_LABEL, written)
        bare = re.sub(_DECORATION, " ", written[label.end() if label else 0 :])
        if not bare.split() or written.lstrip().startswith(("```", "#")):
            continue
        listed: list[list[str]] = []
        if re.fullmatch(_STEPS, bare):
            listed = [inner.split() for inner in re.findall(r"\(([^()]*)\)", bare)]
        elif re.fullmatch(_BARE_STEP, bare):
            name, *args = words = re.findall(r"[^\s()]+", bare)
            if name in domain.actions:
                is_step = bool(steps or label) or len(args) == len(domain.actions[name].parameters)
            else:
                is_step = bool(label)
            listed = [words] * (is_step or (bool(args) and all(arg in objects for arg in args)))
        if listed and all(listed):
            time = float(label["time"]) if label and label["time"] else None
            steps += [(time, Atom(name, tuple(args))) for name, *args in listed]
        elif not (steps or label) and re.match(r"[^(]+$|\s*[^\s(][^(]*\([^()]*\)\s*:?\s*$", bare):
            titles.append(line.start())
        else:
            source.error("bad-step", line.start(), "expected a step, as in (action object ...)")
    for offset in titles:
        source.report("warning" if steps else "error", "bad-step", offset, "this line is not a step")
    if all(time is not None for time, _ in steps):
        steps.sort(key=lambda timed: timed[0] or 0)
    return source.finish(tuple(step for _, step in steps))
