"""Writes the world that fitting a simulator to new transitions gives. The given world is not touched."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from worldgen.align.changes import Alignment, Change, Unexplained
from worldgen.align.output import save_alignment
from worldgen.checks.lines import read_lines
from worldgen.checks.programs import located, run_test
from worldgen.checks.simulator import FILE, check_simulator
from worldgen.checks.simulator.fit import fit
from worldgen.checks.simulator.outcomes import label, shown
from worldgen.files import read_text, write_whole
from worldgen.fitting import fit_parameters
from worldgen.fitting.summary import certainty
from worldgen.runs.events import Draft, ParameterFit, Started, Verdict
from worldgen.runs.log import start_run
from worldgen.sandboxing import load_program
from worldgen.world import World, create_world
from worldgen.world.folder import OUTDATED_FOLDER
from worldgen.world.transitions import (
    TRANSITIONS_FILE,
    SimulatorTransition,
    split_transitions,
    write_transitions,
)
from worldgen_sandbox import CodeFailed, Sandbox


def fitted_world(
    sandbox: Sandbox,
    file: Path,
    given: World | None,
    traces: str,
    by_line: Mapping[int, SimulatorTransition],
    out: Path,
    tolerance: float | None,
) -> Alignment:
    """`file` is the simulator, and `traces` names the file of the transitions. Raises CodeFailed."""
    before, transitions = read_text(file), list(by_line.values())
    source, result = fit_parameters(sandbox, before, *split_transitions(transitions))
    assert result  # the caller has seen sound declarations
    report = check_simulator(sandbox, source, transitions=transitions, tolerance=tolerance)
    unexplained = [] if report.passed else _unexplained(sandbox, source, traces, by_line, tolerance)
    outdated = _outdated(sandbox, given, before, source, tolerance) if given else []

    target = _copy_world(given, out, outdated)
    target.save_tolerance(tolerance)
    write_whole(target.path_of("simulator"), source, line_ends_of=file)
    known = {repr(item) for item in transitions}
    earlier = [item for item in _saved_transitions(target) if repr(item) not in known]
    write_transitions(out / TRANSITIONS_FILE, [*earlier, *transitions])

    findings = list(located(report, FILE, target.path_of("simulator")).findings)
    run = start_run(
        target.run_folder, Started(kind="align", settings={"traces": traces, "tolerance": tolerance})
    )
    run.append(Draft(number=1, text=source, findings=findings))
    run.append(Verdict(passed=report.passed, draft=1, findings=findings, fit=result))
    return save_alignment(
        Alignment(
            world=out,
            transitions=len(transitions),
            changes=_changes(result),
            unexplained=unexplained,
            unexercised=[],
            failing_tests=[path.relative_to(given.folder).as_posix() for path in outdated] if given else [],
            fit=result,
            findings=findings,
        )
    )


def _changes(result: ParameterFit) -> list[Change]:
    return [
        Change(
            sign="+",
            action="",
            section="parameter",
            text=f"{item.name} = {item.value}",
            evidence=f"was {item.before}; {certainty(item)}",
        )
        for item in result.parameters
        if item.value != item.before
    ]


def _unexplained(
    sandbox: Sandbox,
    source: str,
    traces: str,
    by_line: Mapping[int, SimulatorTransition],
    tolerance: float | None,
) -> list[Unexplained]:
    lines = {id(item): line for line, item in by_line.items()}
    try:
        load_program(sandbox, {FILE: source})
        misses = fit(sandbox, list(by_line.values()), tolerance).misses
    except CodeFailed:  # the findings say so
        return []
    return [
        Unexplained(
            source=f"{traces}:{lines[id(miss.transition)]}",
            step=shown(miss.transition.action),
            reason=f"gave another {', '.join(map(label, miss.fields))}",
        )
        for miss in sorted(misses, key=lambda miss: lines[id(miss.transition)])
    ]


def _outdated(sandbox: Sandbox, given: World, before: str, after: str, tolerance: float | None) -> list[Path]:
    """The files of tests and of transitions that the old values met and the new ones do not."""

    def meets(source: str, path: Path) -> bool:
        load_program(sandbox, {FILE: source})
        if path.name != TRANSITIONS_FILE:
            return run_test(sandbox, FILE, path.stem, read_text(path))[0].outcome != "failed"
        try:
            return not fit(sandbox, _saved_transitions(given), tolerance).findings("")
        except CodeFailed:
            return False

    paths = [*given.python_tests(), *given.folder.glob(TRANSITIONS_FILE)]
    return [path for path in paths if not meets(after, path) and meets(before, path)]


def _copy_world(given: World | None, out: Path, outdated: list[Path]) -> World:
    target = create_world(out, "Fitted to recorded transitions.\n", "simulator")
    for path in given.files() if given else ():
        if given and path.name != "world.json":
            copy = (out / OUTDATED_FOLDER if path in outdated else out) / path.relative_to(given.folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
    return target


def _saved_transitions(world: World) -> list[SimulatorTransition]:
    paths = world.folder.glob(TRANSITIONS_FILE)
    return [item for path in paths for _, item in read_lines(path, SimulatorTransition)]
