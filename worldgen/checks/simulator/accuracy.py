"""Accuracy as the Code World Models Benchmark has it: one draw each, and a third for each part."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from worldgen.checks.simulator.outcomes import StepResult, differences, draw
from worldgen.guest.values import TOLERANCE
from worldgen.world.transitions import SimulatorTransition
from worldgen_sandbox import Sandbox


class Accuracy(NamedTuple):
    state: float
    reward: float
    done: float

    @property
    def mean(self) -> float:
        return fmean(self)


def measure_accuracy(
    sandbox: Sandbox, transitions: Sequence[SimulatorTransition], tolerance: float = TOLERANCE
) -> Accuracy:
    """Of the simulator that the sandbox holds. Raises CodeFailed."""
    return _score(transitions, [outcome for (outcome,) in draw(sandbox, transitions, 1)], tolerance)


def do_nothing_accuracy(transitions: Sequence[SimulatorTransition]) -> Accuracy:
    """Of a model that keeps the state, gives no reward and never ends."""
    return _score(transitions, [(transition.state, 0.0, False) for transition in transitions])


def _score(
    transitions: Sequence[SimulatorTransition], predicted: Sequence[StepResult], tolerance: float = TOLERANCE
) -> Accuracy:
    wrong = [
        differences(item.outcome, got, tolerance) for item, got in zip(transitions, predicted, strict=True)
    ]
    return Accuracy(
        *(
            fmean(not any(name.startswith(part) for name in names) for names in wrong)
            for part in Accuracy._fields
        )
    )
