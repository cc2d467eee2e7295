"""Runs a world's Python tests in the sandbox, which is sent the pure-Python half of the planner."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import worldgen_planner
from worldgen.checks.idle_tests import idle_findings, idle_tests, without_assertions
from worldgen.checks.pddl.fragments import MalformedTest
from worldgen.checks.pddl.subject import Subject
from worldgen.checks.pddl.suite import PYTHON_FOLDER, PythonTest
from worldgen.findings import Finding
from worldgen.sandboxing import ask_guest, load_program, outcome_findings
from worldgen_sandbox import CodeFailed, Sandbox

_PACKAGES = ("worldgen", "worldgen/checks", "worldgen/checks/pddl", "worldgen_planner")
_VERDICTS = ("AssertionError", "assert ", "Failed")  # any other exception is a bug in the test
_ASSERTING_METHODS = ("after", "value")  # of the fixture


def check_python(subject: Subject, test: PythonTest, sandbox: Sandbox) -> list[Finding]:
    """Raises MalformedTest if no assertion fails, but the file crashes or tests nothing.

    A file of which only a part tests nothing gets warnings.
    """
    file = f"{PYTHON_FOLDER}/{test.name}.py"
    sandbox.put({**_support(), "domain.pddl": subject.text, file: test.code})
    outcomes = sandbox.pytest([file])
    failed = [item for item in outcomes if item.failure and item.failure.message.startswith(_VERDICTS)]
    if not failed and (crashes := outcome_findings(outcomes)):
        raise MalformedTest(crashes[0].message)
    idle = idle_tests(test.code, outcomes, _ASSERTING_METHODS)
    findings = outcome_findings(failed) or idle_findings(file, outcomes, idle)
    if len(idle) == len(outcomes):
        raise MalformedTest(findings[0].message)
    shown = str(Path(subject.file).parent / file)
    return [item._replace(file=shown, line=item.line * (item.file == file)) for item in findings]


def python_catches(test: PythonTest, domain_texts: Sequence[str], sandbox: Sandbox) -> list[bool]:
    """Says for each domain whether an assertion of the test fails on it. The test must pass on the original.

    A test that crashes, hangs, is skipped or is expected to fail catches nothing.
    """
    file = f"{PYTHON_FOLDER}/{test.name}.py"
    idle = [f"{file}::{name}" for name in without_assertions(test.code, _ASSERTING_METHODS)]
    each = sandbox.limits.seconds
    try:
        load_program(sandbox, {**_support(), file: test.code})
        arguments = file, idle, domain_texts, each
        caught: list[bool] = ask_guest(
            sandbox,
            list[bool],
            "retesting:failing_domains",
            *arguments,
            seconds=each * (len(domain_texts) + 1),
        )
    except CodeFailed:
        caught = []
    return caught if len(caught) == len(domain_texts) else [False] * len(domain_texts)


@cache
def _support() -> dict[str, str]:
    here, planner = Path(__file__).parent, Path(worldgen_planner.__file__).parent
    sources = planner.rglob("*.py")
    return {
        **{path.relative_to(planner.parent).as_posix(): path.read_text(encoding="utf-8") for path in sources},
        **{f"{package}/__init__.py": "" for package in _PACKAGES},  # so that nothing imports the kernels
        "worldgen/checks/pddl/fragments.py": (here / "fragments.py").read_text(encoding="utf-8"),
        "conftest.py": (here / "fixture.py").read_text(encoding="utf-8"),
    }
