"""The part of `check` that is about simulators and text games."""

from collections.abc import Sequence
from pathlib import Path

from worldgen.checks import game, simulator
from worldgen.checks.lines import read_lines
from worldgen.checks.programs import located
from worldgen.checks.report import CheckResult
from worldgen.checks.verdict import Evidence
from worldgen.errors import InputError, planner_errors
from worldgen.files import read_text
from worldgen.sandboxing import start_sandbox
from worldgen.world import World
from worldgen.world.transitions import TRANSITIONS_FILE, SimulatorTransition, split_transitions
from worldgen_planner import Domain, Problem, read_domain, read_problem


def check_simulator_file(
    file: Path,
    world: World | None,
    problems: Sequence[Path],
    traces: Path | None,
    sandbox: str | None,
    tolerance: float | None,
) -> CheckResult:
    source, beside = read_text(file), _domain_beside(world, problems)
    transitions = _transitions(world, traces)
    with start_sandbox(sandbox) as opened:
        tests = _tests(world) if world and world.kind == "simulator" else {}
        report = simulator.check_simulator(
            opened, source, transitions=transitions, tests=tests, beside=beside, tolerance=tolerance
        )
    return located(report, simulator.FILE, file)


def check_game_file(
    file: Path, world: World | None, problems: Sequence[Path], traces: Path | None, sandbox: str | None
) -> CheckResult:
    if problems or traces:
        raise InputError(f"{file} is a text game, which takes no problems and no traces")
    source = read_text(file)
    spec = read_text(world.spec_path) if world and world.spec_path.exists() else ""
    with start_sandbox(sandbox) as opened:
        result = game.check_game(opened, source, spec=spec, tests=_tests(world) if world else {})
    return located(result.report, game.FILE, file)


def program_file_evidence(
    kind: str,
    file: Path,
    world: World | None,
    traces: Path | None,
    sandbox: str | None,
    tolerance: float | None = None,
) -> Evidence:
    """`kind` is "simulator" or "game". The transitions are split as `generate` splits them."""
    source, tests = read_text(file), _tests(world) if world and world.kind == kind else {}
    shown, held_out = split_transitions(_transitions(world, traces) if kind == "simulator" else [])
    with start_sandbox(sandbox) as opened:
        if kind == "game":
            return game.game_evidence(opened, source, tests=tests)
        return simulator.simulator_evidence(
            opened, source, transitions=shown, held_out=held_out, tests=tests, tolerance=tolerance
        )


def _transitions(world: World | None, traces: Path | None) -> list[SimulatorTransition]:
    saved = [world.folder / TRANSITIONS_FILE] if world and (world.folder / TRANSITIONS_FILE).exists() else []
    paths = [*saved, traces] if traces else saved
    return [item for path in paths for _, item in read_lines(path, SimulatorTransition)]


def _tests(world: World) -> dict[str, str]:
    return {path.stem: read_text(path) for path in world.python_tests()}


@planner_errors()
def _domain_beside(world: World | None, given: Sequence[Path]) -> tuple[Domain, list[Problem]] | None:
    if not (world and world.domain_path.exists()):
        if given:
            raise InputError(f"{given[0]} cannot be used: problems need a world that holds a domain.pddl")
        return None
    paths = [*sorted(world.folder.glob("problems/*.pddl")), *given]
    if not paths:
        raise InputError(
            f"to step the domain beside the simulator, put a problem in {world.folder / 'problems'}"
        )
    domain = read_domain(world.domain_path).value
    return domain, [read_problem(path, domain).value for path in paths]
