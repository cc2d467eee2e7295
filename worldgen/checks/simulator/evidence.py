"""How far a simulator's tests and held-out transitions bear it out."""

from collections.abc import Mapping, Sequence
from typing import Any

from worldgen.checks.mutation import program_evidence
from worldgen.checks.simulator.checking import FILE
from worldgen.checks.simulator.outcomes import StepResult, differences
from worldgen.checks.verdict import Evidence
from worldgen.guest.values import TOLERANCE, fields
from worldgen.sandboxing import ask_guest, load_program
from worldgen.world.transitions import SimulatorTransition
from worldgen_sandbox import CodeFailed, Sandbox

_MOST_STARTS = 200
_MOST_HELD_OUT, _MOST_NUMBERS = 1000, 50_000
_RANDOM_CASES, _DRAWS = 200, 20
_OFTEN = 2  # of those draws


def simulator_evidence(
    sandbox: Sandbox,
    source: str,
    *,
    transitions: Sequence[SimulatorTransition] = (),
    held_out: Sequence[SimulatorTransition] = (),
    tests: Mapping[str, str] = {},
    tolerance: float | None = None,
) -> Evidence:
    """Runs the tests and `held_out` on the simulator's mutants. No gap shows any of `held_out`.

    `transitions` are those that the author saw. They catch nothing, since a table of them would pass.
    They only supply states and actions.
    """
    seen = {item.case for item in transitions}
    try:
        load_program(sandbox, {FILE: source})
        witnesses = _witnesses(sandbox, [item for item in held_out if item.case not in seen], tolerance)
    except CodeFailed:
        witnesses = []
    some = transitions[:: 1 + len(transitions) // _MOST_STARTS]
    starts, actions = [item.state for item in some], [item.action for item in some]
    probe = "simulator_probe", starts, actions, witnesses, tolerance
    return program_evidence(sandbox, FILE, source, tests, probe, held_out=bool(witnesses))


def _witnesses(
    sandbox: Sandbox, held_out: Sequence[SimulatorTransition], tolerance: float | None
) -> list[tuple[Any, Any, int]]:
    """Returns the cases that the simulator gets right, each with a seed. Their outcomes stay on the host."""
    if not held_out:
        return []
    size = sum(1 for _ in fields(held_out[0].state))
    distinct = list({repr(item): item for item in held_out}.values())[
        : min(_MOST_HELD_OUT, _MOST_NUMBERS // size)
    ]
    seeds = _right_seeds(sandbox, distinct, 2, tolerance)
    if any(len(right) < 2 for right in seeds):  # it is random
        seeds = _right_seeds(sandbox, distinct[:_RANDOM_CASES], _DRAWS, tolerance)
    pairs = zip(distinct, seeds, strict=False)
    return [(item.state, item.action, right[0]) for item, right in pairs if len(right) >= _OFTEN]


def _right_seeds(
    sandbox: Sandbox, transitions: Sequence[SimulatorTransition], draws: int, tolerance: float | None
) -> list[list[int]]:
    cases = [(item.state, item.action) for item in transitions]
    drawn = ask_guest(sandbox, list[list[StepResult]], "simulator_probe:seeded_outcomes", cases, draws)
    return [
        [
            seed
            for seed, outcome in enumerate(outcomes)
            if not differences(item.outcome, outcome, tolerance or TOLERANCE)
        ]
        for item, outcomes in zip(transitions, drawn, strict=False)
    ]
