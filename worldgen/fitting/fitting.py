"""Has the sandbox fit the parameters, writes them into the source, and measures what that gained."""

import math
from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from worldgen.checks.simulator import FILE
from worldgen.checks.simulator.declarations import declared_parameters
from worldgen.checks.simulator.outcomes import draw, label
from worldgen.fitting.settling import described
from worldgen.guest.fitting.columns import Columns
from worldgen.guest.fitting.parameters import with_values
from worldgen.guest.values import named
from worldgen.runs.events import ParameterFit
from worldgen.sandboxing import ask_guest, load_program, start_sandbox
from worldgen.world.transitions import SimulatorTransition
from worldgen_sandbox import CodeFailed, Failure, Sandbox

_MOST_TRANSITIONS = 4000  # that are sent in, or measured on
_DRAWS = 20  # whose mean is a random simulator's prediction
_SECONDS = 3600  # only a guard: the optimisers count their work, and stop a simulator that hangs

_Position = Annotated[float, Field(ge=0, le=1)]


class _Reply(BaseModel):
    is_random: bool
    cut_short: bool
    used: int  # transitions
    estimates: list[tuple[_Position, tuple[_Position, _Position], list[bool]]]


def fit_parameters(
    sandbox: Sandbox,
    source: str,
    shown: Sequence[SimulatorTransition],
    held_out: Sequence[SimulatorTransition] = (),
) -> tuple[str, ParameterFit | None]:
    """Returns the source with the values that fit `shown`, and how well they do on `held_out`.

    With no transitions, no parameters or a bad declaration, there is no fit. Raises CodeFailed.
    """
    parameters, faults = declared_parameters(source)
    if faults or not parameters or not shown:
        return source, None
    shown, held_out = (items[:: 1 + len(items) // _MOST_TRANSITIONS] for items in (shown, held_out))
    rows = [(item.state, item.action, *item.outcome) for item in shown]
    # The outcomes have to go in. This sandbox is then closed, so the program cannot keep them for a check.
    with start_sandbox(sandbox.backend) as own:
        load_program(own, {FILE: source})
        reply: _Reply = ask_guest(
            own, _Reply, "fitting.entry:fit", source, parameters, rows, seconds=_SECONDS
        )
    if [len(tied) for *_, tied in reply.estimates] != [len(parameters)] * len(parameters):
        raise CodeFailed(Failure("data", "the wrong number of values came back"))
    results = [
        described(
            parameter,
            position,
            ends,
            [other.name for other, tie in zip(parameters, tied, strict=True) if tie],
        )
        for parameter, (position, ends, tied) in zip(parameters, reply.estimates, strict=True)
    ]
    fitted = with_values(source, parameters, [result.value for result in results])
    draws = _DRAWS if reply.is_random else 1
    return fitted, ParameterFit(
        method="simulated moments" if reply.is_random else "least squares",
        parameters=results,
        cut_short=reply.cut_short,
        transitions=reply.used,
        held_out=len(held_out),
        held_out_error=_errors(sandbox, fitted, held_out, draws),
        error_before=_errors(sandbox, source, held_out, draws),
    )


def _errors(
    sandbox: Sandbox, source: str, transitions: Sequence[SimulatorTransition], draws: int
) -> dict[str, float]:
    """The root mean square error of each field. A field on which the simulator fails is left out."""
    if not transitions:
        return {}
    try:
        load_program(sandbox, {FILE: source})
        drawn = draw(sandbox, transitions, draws)
    except CodeFailed:
        return {}
    columns = Columns([item.state for item in transitions], [item.outcome for item in transitions])
    predicted = np.array([[columns.row(named(outcome)) for outcome in outcomes] for outcomes in drawn])
    with np.errstate(all="ignore"):
        errors = columns.errors(predicted.swapaxes(0, 1), np.arange(len(transitions))).mean(axis=0)
        sizes = np.sqrt((errors**2).mean(axis=0)).tolist()
    # A field that is not a number has many columns, and its worst one stands for it.
    worst: dict[str, float] = {}
    for name, size in zip(map(label, columns.names), sizes, strict=True):
        worst[name] = max(size, worst.get(name, 0))
    return {name: size for name, size in worst.items() if math.isfinite(size)}
