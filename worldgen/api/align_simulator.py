"""Fitting a simulator's parameters to a file of transitions."""

import os
from pathlib import Path

from worldgen.align.changes import Alignment
from worldgen.align.simulator import fitted_world
from worldgen.api.check import checked_tolerance, kind_of_file
from worldgen.checks.lines import read_lines
from worldgen.checks.simulator import FILE
from worldgen.checks.simulator.declarations import FORM, declared_parameters
from worldgen.errors import InputError
from worldgen.files import Location, read_text, require_empty
from worldgen.sandboxing import ask_guest, load_program, program_errors, start_sandbox
from worldgen.world import open_world
from worldgen.world.transitions import SimulatorTransition


def align_simulator(
    simulator: Location,
    traces: Location,
    out: Location,
    *,
    tolerance: float | None = None,
    sandbox: str | None = None,
) -> Alignment:
    """Fits the parameters of a simulator's world or file to transitions, and writes the world `out`.

    The result's `fit` has the values, and `findings` what the fitted simulator still gets wrong.
    `tolerance` is as for `check`, and is saved in the world. It does not change the values.
    """
    path, target = Path(simulator), Path(out)
    given = open_world(path) if path.is_dir() else None
    if not given and kind_of_file(path) != "simulator":
        raise InputError(f"{path} is not a simulator")
    file = given.path_of("simulator") if given else path
    parameters, faults = declared_parameters(given.source("simulator") if given else read_text(file))
    if faults:
        raise InputError(f"{file} has a bad declaration", [item._replace(file=str(file)) for item in faults])
    require_empty(target)
    tolerance = checked_tolerance(tolerance, "simulator", given)
    recorded = read_lines(Path(traces), SimulatorTransition)
    with start_sandbox(sandbox) as opened, program_errors(str(file)):
        load_program(opened, {FILE: read_text(file)})
        ask_guest(opened, dict, "probes:describe", seconds=10)  # a fault in the code is the first to name
        if not parameters:
            raise InputError(f"{file} declares no parameter to fit; {FORM}")
        return fitted_world(opened, file, given, os.fspath(traces), dict(recorded), target, tolerance)
