"""Opens a world to be walked by hand."""

import os
from pathlib import Path

from worldgen.api.task_files import domain_file
from worldgen.checks.pddl.fragments import MalformedTest, read_start
from worldgen.checks.pddl.logic import has_costs
from worldgen.checks.pddl.suite import Scenario, Unit, load_suite
from worldgen.errors import InputError, planner_errors
from worldgen.explorer.walk import Explorer
from worldgen.files import Location
from worldgen_planner import Domain, Problem, read_domain, read_problem


@planner_errors()
def explore(world: Location, problem: Location | None = None) -> Explorer:
    """Starts a walk in a world's folder, or in a domain's file.

    `problem` is a file, or the name of one of the world's problems, scenarios or unit tests. By default it
    is the first of those.
    """
    domain = read_domain(domain_file(world)).value
    folder = Path(world) if os.path.isdir(world) else None
    start = (
        Path(problem) if problem and (folder is None or os.path.isfile(problem)) else _saved(folder, problem)
    )
    if isinstance(start, Path):
        return Explorer(domain, read_problem(start, domain).value, str(start), folder)
    return Explorer(domain, _as_problem(domain, start), f'the test "{start.name}"', folder)


def _saved(folder: Path | None, wanted: Location | None) -> Path | Scenario | Unit:
    if folder is None:
        raise InputError("a domain's file has no state to start in; name a problem too")
    name = os.fspath(wanted) if wanted else None
    files = sorted(folder.glob("problems/*.pddl"))
    for file in files:
        if name in (None, file.stem, file.name):
            return file
    suite = load_suite(folder)
    tests: list[Scenario | Unit] = [*sorted(suite.scenarios, key=lambda one: not one.solvable), *suite.units]
    for test in tests:
        if name in (None, test.name):
            return test
    if name is None:
        raise InputError(f"{folder} has no problem or test to start in; name a problem's file")
    known = ", ".join([*(file.stem for file in files), *(f'"{test.name}"' for test in tests)]) or "none"
    raise InputError(f"{name} is not a file, nor one of the world's problems and tests: {known}")


def _as_problem(domain: Domain, test: Scenario | Unit) -> Problem:
    goal, metric = (test.goal, test.metric) if isinstance(test, Scenario) else ("", "")
    try:
        return read_start(
            domain, test.objects, test.state, goal, metric or "minimize (total-cost)" * has_costs(domain)
        )
    except MalformedTest as error:
        raise InputError(f'the test "{test.name}" cannot be a start: {error}') from None
