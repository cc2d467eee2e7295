"""A simulator's recorded transitions, and which of them are held out from repair."""

import json
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, FiniteFloat

from worldgen.files import write_whole

TRANSITIONS_FILE = "transitions.jsonl"

_TOO_FEW_TO_SPLIT = 20


class SimulatorTransition(BaseModel):
    state: Any
    action: Any
    next_state: Any
    reward: FiniteFloat
    done: bool

    @classmethod
    def of(cls, state: Any, action: Any, next_state: Any, reward: float, done: bool) -> Self:
        return cls(state=state, action=action, next_state=next_state, reward=reward, done=done)

    @property
    def case(self) -> str:
        return json.dumps([self.state, self.action], sort_keys=True)

    @property
    def outcome(self) -> tuple[Any, float, bool]:
        return self.next_state, self.reward, self.done

    @property
    def held_out(self) -> bool:
        """True for about a quarter, by state and action alone, so that no repeat lands on both sides."""
        return zlib.crc32(self.case.encode()) % 100 < 25


def split_transitions(
    transitions: Sequence[SimulatorTransition],
) -> tuple[list[SimulatorTransition], list[SimulatorTransition]]:
    """Returns those that the developer is shown, and those that are held out."""
    shown = [item for item in transitions if not item.held_out]
    if len(transitions) < _TOO_FEW_TO_SPLIT or not shown:
        return list(transitions), []
    return shown, [item for item in transitions if item.held_out]


def write_transitions(path: Path, transitions: Iterable[SimulatorTransition]) -> None:
    write_whole(path, "".join(json.dumps(item.model_dump()) + "\n" for item in transitions))
