"""Takes a world's tests, problems and traces along into the repaired world.

Those that the repair has made fail are moved to `outdated/`, which `check` does not read. The evidence
contradicts them, but whether to update or drop them is for the user to say.
"""

import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path

from worldgen.checks.pddl import check_domain, read_traces
from worldgen.checks.pddl.replay import check_traces
from worldgen.checks.pddl.suite import PYTHON_FOLDER, SUITE_FILE, Suite, load_suite, save_suite
from worldgen.checks.pddl.traces import TRACES_FILE
from worldgen.errors import InputError
from worldgen.files import copy_whole, read_text, set_aside, write_whole
from worldgen.findings import has_errors
from worldgen.sandboxing import start_sandbox
from worldgen.world import World
from worldgen.world.folder import OUTDATED_FOLDER
from worldgen_planner import Domain, parse_domain, write_domain
from worldgen_sandbox import Sandbox

_PROBLEMS_FOLDER = "problems"

_logger = logging.getLogger(__name__)


def copy_tests(first: World, target: World) -> None:
    """Copies that a stopped run has left stay, since the user may have edited them.

    If it was stopped while it moved the outdated ones, its copies are set aside, and all are made again.
    """
    if (outdated := target.folder / OUTDATED_FOLDER).exists():
        for path in _test_files(target):
            os.renames(path, outdated / "not-moved" / path.relative_to(target.folder))
        set_aside(outdated)
    for path in _test_files(first):
        if not (copy := target.folder / path.relative_to(first.folder)).exists():
            copy_whole(path, copy)


def _test_files(world: World) -> list[Path]:
    patterns = (SUITE_FILE, TRACES_FILE, f"{PYTHON_FOLDER}/**/*", f"{_PROBLEMS_FOLDER}/**/*")
    found = (path for pattern in patterns for path in sorted(world.folder.glob(pattern)))
    return [path for path in found if path.is_file() and path.suffix != ".pyc"]


def move_outdated(world: World, old: Domain, sandbox: str | None) -> list[str]:
    """Moves what `old` passed and the world's domain fails to `outdated/`, and returns the names.

    A test goes by its own name, and a problem or the traces by the name of their file.
    """
    names = []
    try:
        names += _move_tests(world, old, sandbox)
        names += _move_traces(world.folder, old, world.source("pddl"))
    except InputError as error:
        _logger.warning("not all the old tests were run: %s", error)
    return names


def _move_tests(world: World, old: Domain, backend: str | None) -> list[str]:
    folder, suite = world.folder, load_suite(world.folder)
    paths = sorted(folder.glob(f"{_PROBLEMS_FOLDER}/*.pddl"))
    problems = {path.relative_to(folder).as_posix(): read_text(path) for path in paths}
    with ExitStack() as stack:
        sandbox = None
        try:
            if suite.python:
                sandbox = stack.enter_context(start_sandbox(backend))
        except InputError as error:
            _logger.warning("the old Python tests were not run: %s", error)
        failing = list(_failing(world.source("pddl"), suite, problems, sandbox))
        failed_before = set(_failing(write_domain(old), suite, problems, sandbox) if failing else ())
    if still := [name for name in failing if name in failed_before]:
        _logger.warning("these failed before the repair, and still do: %s", ", ".join(still))
    outdated = [name for name in failing if name not in failed_before]

    moved = suite.without(*(test.name for test in suite.tests if test.name not in outdated))
    if moved.model_copy(update={"python": []}).tests:
        save_suite(folder / OUTDATED_FOLDER, moved.model_copy(update={"python": []}))
        save_suite(folder, suite.without(*outdated).model_copy(update={"python": []}))
    python_files = [f"{PYTHON_FOLDER}/{test.name}.py" for test in moved.python]
    for file in (*python_files, *(name for name in outdated if name in problems)):
        (folder / OUTDATED_FOLDER / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).replace(folder / OUTDATED_FOLDER / file)
    return outdated


def _failing(text: str, suite: Suite, problems: Mapping[str, str], sandbox: Sandbox | None) -> Iterator[str]:
    """The names of the tests and problems for which `check` would report an error."""
    if suite.tests or problems:
        report = check_domain(text, suite=suite, problems=problems, sandbox=sandbox, portability=False)
        yield from (result.name for result in report.results if has_errors(result.findings))
        files = {finding.file for finding in report.faults}
        yield from (name for name in problems if name in files)


def _move_traces(folder: Path, old: Domain, new_text: str) -> list[str]:
    """Moves only the lines that have come to be mispredicted."""
    path, new = folder / TRACES_FILE, parse_domain(new_text).value
    transitions = read_traces(path) if path.exists() else []
    if not any(check_traces(new, transitions)):
        return []
    wrong = [item for item in transitions if any(check_traces(new, [item]))]
    outdated = [item.line for item in wrong if not any(check_traces(old, [item]))]
    if still := len(wrong) - len(outdated):
        _logger.warning("%s: %d of its lines were mispredicted before the repair, and still are", path, still)
    if not outdated:
        return []
    lines = read_text(path).split("\n")
    kept = sorted({item.line for item in transitions}.difference(outdated))
    for file, numbers in ((folder / OUTDATED_FOLDER / TRACES_FILE, outdated), (path, kept)):
        write_whole(file, "".join(f"{lines[number - 1]}\n" for number in numbers))
    if not kept:
        path.unlink()  # `check` refuses an empty one
    return [TRACES_FILE]
