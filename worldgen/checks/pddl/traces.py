"""Reads a file of transitions that were seen in the real world. It needs no domain."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import BaseModel, PlainValidator, StringConstraints, model_validator

from worldgen.checks.lines import read_lines
from worldgen.checks.pddl.fragments import read_atom
from worldgen_planner.model import Atom, State, Step

TRACES_FILE = "traces.jsonl"  # in a world


class Transition(NamedTuple):
    objects: Mapping[str, str]  # each one's type
    state: State
    action: Step
    ok: bool  # False if the action was refused
    next_state: State | None  # None if it was not recorded
    file: str = ""
    line: int = 0


def read_traces(path: Path) -> list[Transition]:
    """Raises InputError, naming the first line that is not a transition."""
    return [
        Transition(line.objects, line.state, line.action, line.ok, line.next_state, str(path), number)
        for number, line in read_lines(path, _Line)
    ]


_read_once = lru_cache(maxsize=2**16)(read_atom)  # most facts recur on every line


def _atom(text: object) -> Atom:
    if isinstance(text, str) and (atom := _read_once(text)):
        return atom
    raise ValueError(f'expected text such as "(on a b)", found {text!r:.80}')


_Name = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, min_length=1)]
_Atom = Annotated[Atom, PlainValidator(_atom)]


class _Line(BaseModel):
    objects: dict[_Name, _Name] = {}
    state: frozenset[_Atom]
    action: _Atom
    ok: bool
    next_state: frozenset[_Atom] | None = None

    @model_validator(mode="before")
    @classmethod
    def _is_not_a_simulators(cls, line: dict[str, object]) -> dict[str, object]:
        if "reward" in line and "ok" not in line:
            raise ValueError("this is a simulator's transition; to generate one, pass --kind simulator")
        return line
