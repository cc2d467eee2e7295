"""Reads a file of transitions that were seen in the real world. It needs no domain."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, BaseModel, PlainValidator, StringConstraints, model_validator

from worldgen.checks.lines import read_lines
from worldgen.checks.pddl.fragments import read_atom
from worldgen_planner.arithmetic import LARGEST, SCALE, Millionths, amounts_in, read_entry, with_amounts
from worldgen_planner.model import EQUALS, Atom, State, Step

TRACES_FILE = "traces.jsonl"  # in a world


class Transition(NamedTuple):
    objects: Mapping[str, str]  # each one's type
    state: State  # with an entry for each number, also for those that never change
    action: Step
    ok: bool  # False if the action was refused
    next_state: State | None  # None if it was not recorded
    file: str = ""
    line: int = 0
    unread: tuple[str, ...] = ()  # the names of the line's other fields


def read_traces(path: Path) -> list[Transition]:
    """Raises InputError, naming the first line that is not a transition."""
    return [
        Transition(
            line.objects,
            line.state,
            line.action,
            line.ok,
            _next_state(line),
            str(path),
            number,
            tuple(line.model_extra or ()),
        )
        for number, line in read_lines(path, _Line)
    ]


def _next_state(line: "_Line") -> State | None:
    """No step takes a number's value away, so one that is left out is unchanged."""
    if line.next_state is None:
        return None
    return with_amounts(line.next_state, {**amounts_in(line.state), **amounts_in(line.next_state)})


_read_once = lru_cache(maxsize=2**16)(read_atom)  # most facts recur on every line


def _atom(text: object) -> Atom:
    if isinstance(text, str) and (atom := _read_once(text)):
        return atom
    numeric = isinstance(text, str) and text.lstrip("( ").startswith(EQUALS)
    raise ValueError(
        f'expected text such as "{"(= (fuel truck) 4)" if numeric else "(on a b)"}", found {text!r:.80}'
    )


def _step(step: Atom) -> Atom:
    if step.name == EQUALS:
        raise ValueError(f"expected an action, found {step}")
    return step


def _state(state: State) -> State:
    amounts: dict[Atom, Millionths] = {}
    for term, amount in sorted(read_entry(atom) for atom in state if atom.name == EQUALS):
        if amounts.setdefault(term, amount) != amount:
            raise ValueError(f"{term} is given two values")
        if abs(amount) > LARGEST * SCALE:
            raise ValueError(f"{term} must be from -{LARGEST:,} to {LARGEST:,}")
    return state


_Name = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, min_length=1)]
_Atom = Annotated[Atom, PlainValidator(_atom)]
_State = Annotated[frozenset[_Atom], AfterValidator(_state)]


class _Line(BaseModel, extra="allow"):
    objects: dict[_Name, _Name] = {}
    state: _State
    action: Annotated[_Atom, AfterValidator(_step)]
    ok: bool
    next_state: _State | None = None

    @model_validator(mode="before")
    @classmethod
    def _is_not_a_simulators(cls, line: dict[str, object]) -> dict[str, object]:
        if "reward" in line and "ok" not in line:
            raise ValueError("this is a simulator's transition; to generate one, pass --kind simulator")
        return line
