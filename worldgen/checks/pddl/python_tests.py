"""Runs a world's Python tests in the sandbox, which is sent the pure-Python half of the planner."""

from functools import cache
from pathlib import Path

import worldgen_planner
from worldgen.checks.pddl.fragments import MalformedTest
from worldgen.checks.pddl.subject import Subject
from worldgen.checks.pddl.suite import PYTHON_FOLDER, PythonTest
from worldgen.findings import Finding
from worldgen.sandboxing import outcome_findings
from worldgen_sandbox import Sandbox

_PLANNER_MODULES = (
    *("arithmetic", "diagnostics", "encoding", "facts", "interpreter"),
    *("model", "numeric", "strata", "validator", "writer"),
)
_PACKAGES = ("worldgen", "worldgen/checks", "worldgen/checks/pddl", "worldgen_planner")
_VERDICTS = ("AssertionError", "assert ", "Failed")  # any other exception is a bug in the test


def check_python(subject: Subject, test: PythonTest, sandbox: Sandbox) -> list[Finding]:
    """Raises MalformedTest if no assertion fails, but the file crashes or tests nothing."""
    file = f"{PYTHON_FOLDER}/{test.name}.py"
    sandbox.put({**_support(), "domain.pddl": subject.text, file: test.code})
    outcomes = sandbox.pytest([file])
    failed = [item for item in outcomes if item.failure and item.failure.message.startswith(_VERDICTS)]
    if not failed and (crashes := outcome_findings(outcomes)):
        raise MalformedTest(crashes[0].message)
    if all(item.status == "skipped" for item in outcomes):
        raise MalformedTest("it runs no test function")
    shown = str(Path(subject.file).parent / file)
    return [
        item._replace(file=shown, line=item.line * (item.file == file)) for item in outcome_findings(failed)
    ]


@cache
def _support() -> dict[str, str]:
    here, planner = Path(__file__).parent, Path(worldgen_planner.__file__).parent
    sources = [*(planner / f"{name}.py" for name in _PLANNER_MODULES), *(planner / "reading").glob("*.py")]
    return {
        **{f"{package}/__init__.py": "" for package in _PACKAGES},
        **{path.relative_to(planner.parent).as_posix(): path.read_text(encoding="utf-8") for path in sources},
        "worldgen/checks/pddl/fragments.py": (here / "fragments.py").read_text(encoding="utf-8"),
        "conftest.py": (here / "fixture.py").read_text(encoding="utf-8"),
    }
