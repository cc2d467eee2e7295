"""Finds the faults in a domain, its problems or a world."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, NamedTuple

from worldgen.checks.omissions import given_up, unchecked_tests
from worldgen.checks.pddl import check_domain, read_traces
from worldgen.checks.pddl.suite import Suite, load_suite
from worldgen.checks.pddl.traces import TRACES_FILE
from worldgen.checks.report import CheckResult
from worldgen.checks.verdict import Evidence
from worldgen.errors import InputError
from worldgen.files import Location, read_text
from worldgen.sandboxing import start_sandbox
from worldgen.world import World, open_world
from worldgen.world.folder import WorldKind
from worldgen.world.transitions import TRANSITIONS_FILE


class Request(NamedTuple):
    kind: WorldKind
    file: Path  # the domain or the code
    world: World | None  # None for a file by itself
    problems: Sequence[Path]
    traces: Path | None
    sandbox: str | None
    seconds: float | None
    tolerance: float | None


def check(
    path: Location,
    problems: Sequence[Location] = (),
    *,
    traces: Location | None = None,
    sandbox: str | None = None,
    time_limit: float | None = None,
    tolerance: float | None = None,
) -> CheckResult:
    """Checks a file, or a world's folder with its spec, problems and saved tests. No model is called.

    `traces` is a JSON Lines file of transitions that the world must predict. `sandbox` ("docker" or
    "local") is opened only if there is Python to run. `time_limit` is in seconds, for each search;
    without it, the limit counts work, so that a busy machine gives the same result.
    `tolerance` is for a simulator: each recorded number x may be off by tolerance * (1 + |x|).
    Faults are findings of the report. InputError means that something given cannot be checked at all.
    """
    return check_request(request_for(path, problems, traces, sandbox, time_limit, tolerance))


def request_for(
    path: Location,
    problems: Sequence[Location],
    traces: Location | None,
    sandbox: str | None,
    time_limit: float | None,
    tolerance: float | None = None,
) -> Request:
    if time_limit is not None and not 0 < time_limit < float("inf"):
        raise InputError(f"the time limit must be a positive number of seconds, not {time_limit}")
    path = Path(path)
    world = open_world(path) if path.is_dir() else None
    kind = world.kind if world else kind_of_file(path)
    file = world.path_of(world.kind) if world else path
    given = Path(traces) if traces is not None else None
    tolerance = checked_tolerance(tolerance, kind, world)
    return Request(kind, file, world, [*map(Path, problems)], given, sandbox, time_limit, tolerance)


def checked_tolerance(tolerance: float | None, kind: str, world: World | None = None) -> float | None:
    """The one given, or else the world's own."""
    if tolerance is None:
        return world.tolerance() if world else None
    if kind != "simulator":
        raise InputError(f"a tolerance is for a simulator's transitions, and this is a {kind} world")
    if not 0 < tolerance < 1:
        raise InputError(f"the tolerance must be above 0 and below 1, as in 0.02, not {tolerance:g}")
    return tolerance


def check_request(request: Request) -> CheckResult:
    kind, world = request.kind, request.world
    if world and kind != "game" and world.domain_path.exists() and world.path_of("simulator").exists():
        return _check_both(request, world)
    return _check_pddl(request) if kind == "pddl" else _check_program(request, kind)


def evidence_for(request: Request, report: CheckResult) -> Evidence:
    """Runs the tests and traces on mutants of the world. They show nothing of one that has not passed."""
    if not report.passed:
        return Evidence()
    if request.kind != "pddl":
        from worldgen.api.check_programs import program_file_evidence

        return program_file_evidence(
            request.kind, request.file, request.world, request.traces, request.sandbox, request.tolerance
        )
    from worldgen.checks.pddl.evidence import domain_evidence

    with _pddl_inputs(request) as inputs:
        return domain_evidence(**inputs)


def kind_of_file(path: Path) -> WorldKind:
    if path.suffix.lower() != ".py":
        return "pddl"
    return "game" if path.stem == "game" or "class TextGame" in read_text(path) else "simulator"


def _check_both(request: Request, world: World) -> CheckResult:
    """The traces and tests are taken to be of the world's own kind."""
    is_pddl = world.kind == "pddl"
    domain, simulator = (request.traces, None) if is_pddl else (None, request.traces)
    first = _check_pddl(
        request._replace(file=world.domain_path, world=world if is_pddl else None, traces=domain)
    )
    if not first.passed:
        return first._replace(not_checked=[*first.not_checked, "the simulator: the domain has errors"])
    second = _check_program(request._replace(file=world.path_of("simulator"), traces=simulator), "simulator")
    return CheckResult(**{name: [*part, *getattr(second, name)] for name, part in first._asdict().items()})


def _check_program(request: Request, kind: str) -> CheckResult:
    from worldgen.api.check_programs import check_game_file, check_simulator_file  # these load numpy

    given = request.file, request.world, request.problems, request.traces, request.sandbox
    report = check_game_file(*given) if kind == "game" else check_simulator_file(*given, request.tolerance)
    omitted = [*unchecked_tests(report.results), *given_up(report.findings, report.results)]
    has_saved = request.world and (request.world.folder / TRANSITIONS_FILE).exists()
    if kind == "simulator" and not (request.traces or has_saved):
        omitted.append("predictions: there are no recorded transitions")
    return report._replace(not_checked=[*report.not_checked, *omitted])


def _check_pddl(request: Request) -> CheckResult:
    with _pddl_inputs(request) as inputs:
        return check_domain(**inputs, file=str(request.file), seconds=request.seconds)


@contextmanager
def _pddl_inputs(request: Request) -> Iterator[dict[str, Any]]:
    file, world = request.file, request.world
    text = read_text(file)
    if _defines(text) == {"problem"}:
        raise InputError(f"{file} is a problem; give its domain first: worldgen check DOMAIN {file}")
    saved = _saved_problems(world, request.problems) if world else []
    problems = {str(path): _problem_text(path) for path in (*saved, *request.problems)}
    spec = read_text(world.spec_path) if world and world.spec_path.exists() else ""
    suite = load_suite(world.folder) if world else Suite()
    recorded = world.folder.glob(TRACES_FILE) if world else ()
    files = {path.resolve(): path for path in (*recorded, request.traces) if path}
    traces = [item for path in files.values() for item in read_traces(path)]
    with start_sandbox(request.sandbox) if suite.python else nullcontext() as sandbox:
        yield {
            "text": text,
            "spec": spec,
            "suite": suite,
            "problems": problems,
            "traces": traces,
            "sandbox": sandbox,
        }


def _saved_problems(world: World, named: Sequence[Path]) -> list[Path]:
    """A plain folder of PDDL has its problems beside the domain. They count unless the user names some."""
    saved = sorted(world.folder.glob("problems/*.pddl"))
    if saved or named or (world.folder / "world.json").exists():
        return saved
    return [path for path in sorted(world.folder.glob("*.pddl")) if _defines(read_text(path)) == {"problem"}]


def _problem_text(path: Path) -> str:
    if path.is_dir():
        raise InputError(
            f"{path} is a folder, where a problem was expected; name its files, as in {path}/*.pddl"
        )
    if path.suffix == ".jsonl":
        raise InputError(f"{path} is not a problem; for transitions, write --traces {path}")
    if _defines(text := read_text(path)) == {"domain"}:
        raise InputError(f"{path} is a domain, where a problem was expected; check one domain at a time")
    return text


def _defines(text: str) -> set[str]:
    return set(re.findall(r"\(\s*define\s*\(\s*(domain|problem)\s", re.sub(r";.*", "", text).lower()))
