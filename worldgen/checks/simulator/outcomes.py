"""What a step gives, and how two such outcomes are compared."""

import json
import math
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from worldgen.guest.values import TOLERANCE, close, fields, is_number, named
from worldgen.sandboxing import ask_guest
from worldgen.world.transitions import SimulatorTransition
from worldgen_sandbox import CodeFailed, Failure, Sandbox

StepResult: TypeAlias = tuple[Any, float, bool]  # next state, reward, done

_NUMBERS_A_CALL = 50_000


class Miss(NamedTuple):
    transition: SimulatorTransition
    got: StepResult
    fields: Sequence[str]

    @property
    def largest_gap(self) -> float:
        """The least tolerance at which the two outcomes agree."""
        wanted, got = named(self.transition.outcome), named(self.got)
        return max(
            abs(value - got[name]) / (1 + abs(value))
            if is_number(value) and is_number(got.get(name))
            else (0 if value == got.get(name) else math.inf)
            for name, value in wanted.items()
        )


def draw(sandbox: Sandbox, cases: Sequence[SimulatorTransition], count: int) -> list[list[StepResult]]:
    """The simulator's outcomes for the state and action of each case."""
    size = sum(1 for _ in fields(cases[0].next_state)) + 10 if cases else 1
    batch = max(1, _NUMBERS_A_CALL // (size * count))
    drawn: list[list[StepResult]] = []
    for start in range(0, len(cases), batch):
        asked = [(case.state, case.action) for case in cases[start : start + batch]]
        drawn += ask_guest(
            sandbox, list[list[StepResult]], "probes:sample", asked, count, start + count, seconds=10
        )
    if [len(outcomes) for outcomes in drawn] != [count] * len(cases):
        raise CodeFailed(Failure("data", "the wrong number of outcomes came back"))
    return drawn


def differences(expected: StepResult, got: StepResult, tolerance: float = TOLERANCE) -> list[str]:
    """The names of the fields that differ. States of different shapes differ as a whole."""
    if expected == got:
        return []
    ours, theirs = named(expected), named(got)
    is_alike = ours.keys() == theirs.keys()
    names = ours if is_alike else ("reward", "done")
    wrong = [name for name in names if not close(ours[name], theirs[name], tolerance)]
    return wrong if is_alike else ["state", *wrong]


def label(field: str) -> str:
    """A field of an outcome, as a trace file names it."""
    return f"next_{field}" if field.startswith("state") else field


def is_finite(value: Any) -> bool:
    return not isinstance(value, float) or math.isfinite(value)


def size(transition: SimulatorTransition) -> tuple[int, float]:
    """Orders examples: the fewest fields that are not zero, then the smallest numbers."""
    leaves = [leaf for _, leaf in fields([transition.state, transition.action]) if leaf]
    return len(leaves), sum(abs(leaf) if is_number(leaf) else len(str(leaf)) for leaf in leaves)


def shown(value: Any, most: int = 250) -> str:
    """JSON with floats cut to the digits that matter."""
    text = json.dumps(json.loads(json.dumps(value), parse_float=lambda digits: float(f"{float(digits):.7g}")))
    return text if len(text) <= most else f"{text[:most]}..."
