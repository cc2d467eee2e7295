"""Reads a plan: IPC's one `(action args)` a line, also numbered, timed or without parentheses."""

import os
import re

from worldgen_planner.encoding import read_text
from worldgen_planner.model import Atom, Domain, Step
from worldgen_planner.reading.source import Reading, Source

# "3.", "0.000:", "step 3:" or a bullet before a step, and a duration or a comma after it.
_DECORATION = r"^\s*(?:(?:step\s*)?\d+(?:\.\d+)?\s*[:.)]?\s|[-*\u2022]\s|\d+[:.)])|\[[\d.]+\]|[,`]"
_STEPS = r"(?:\s*\([^()]*\))+\s*"


def read_plan(path: str | os.PathLike[str], domain: Domain) -> Reading[tuple[Step, ...]]:
    return parse_plan(read_text(path), domain, os.fspath(path))


def parse_plan(text: str, domain: Domain, file: str = "plan") -> Reading[tuple[Step, ...]]:
    """Whether the steps are the domain's is left to the validator. `place("step", "1")` finds the first."""
    source = Source(text, file)
    steps: list[Step] = []
    titles: list[int] = []
    for line in re.finditer(r".+", source.text):
        written = line[0].partition(";")[0].lower()
        bare = re.sub(_DECORATION, " ", written)
        if not bare.split() or written.lstrip().startswith(("```", "#")):
            continue
        if re.fullmatch(_STEPS, bare):
            listed = [inner.split() for inner in re.findall(r"\(([^()]*)\)", bare)]
        elif re.fullmatch(r"\s*[\w-]+(\([^()]*\)|[^():]*)\s*", bare):
            listed = [re.findall(r"[^\s()]+", bare)]
            listed *= listed[0][0] in domain.actions
        else:
            listed = []
        if listed and all(listed):
            for name, *args in listed:
                steps.append(Atom(name, tuple(args)))
                source.declarations["step", str(len(steps))] = line.start()
        elif not steps and "(" not in bare:
            titles.append(line.start())
        else:
            source.error("bad-step", line.start(), "expected a step, as in (action object ...)")
    for offset in titles:
        source.report("warning" if steps else "error", "bad-step", offset, "this line is not a step")
    return source.finish(tuple(steps))
