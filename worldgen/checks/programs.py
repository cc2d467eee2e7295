"""What the checks of simulators and of text games share: a list of named checks, then pytest files."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from worldgen.checks.idle_tests import idle_findings, idle_tests
from worldgen.checks.report import BAD_TEST, CheckResult, Result
from worldgen.findings import Finding
from worldgen.sandboxing import failure_finding, load_program, outcome_findings
from worldgen_sandbox import CodeFailed, Sandbox

Check: TypeAlias = tuple[str, Callable[[], Iterable[Finding]]]

MAX_CHARACTERS = 1_000_000
_MISTAKES_OF_A_TEST = (
    "AttributeError",
    "ImportError",
    "IndentationError",
    "LookupError: there is no fixture",
    "ModuleNotFoundError",
    "NameError",
    "SyntaxError",
)


def check_program(
    sandbox: Sandbox, file: str, source: str, checks: Iterable[Check], tests: Mapping[str, str]
) -> CheckResult:
    """Runs the checks in order, until the program fails under one. `tests` are sources by name."""
    findings: list[Finding] = []
    ran = [f"{sandbox.backend} sandbox"]
    results = [Result(name, "skipped") for name in tests]
    if len(source) > MAX_CHARACTERS:
        message = f"it is longer than {MAX_CHARACTERS:,} characters"
        return CheckResult([Finding("error", "too-large", message, file)], results)
    try:
        load_program(sandbox, {file: source})
        for name, check in checks:
            ran.append(name)
            findings += check()
        results = [run_test(sandbox, file, name, text)[0] for name, text in tests.items()]
        ran += ["pytest"] * bool(tests)
    except CodeFailed as error:
        findings.append(failure_finding(error.failure, file))
    findings = [finding._replace(file=finding.file or file) for finding in findings]
    return CheckResult([*findings, *(item for result in results for item in result.findings)], results, ran)


def located(report: CheckResult, file: str, path: Path) -> CheckResult:
    """The report with the paths that the files have outside the sandbox."""

    def moved(findings: Sequence[Finding]) -> list[Finding]:
        return [
            item._replace(file=str(path if item.file == file else path.parent / item.file))
            for item in findings
        ]

    results = [result._replace(findings=moved(result.findings)) for result in report.results]
    return report._replace(findings=moved(report.findings), results=results)


def run_test(sandbox: Sandbox, program: str, name: str, text: str) -> tuple[Result, list[str]]:
    """Runs one file. Returns its result, and pytest's ids of the tests in it that assert and pass."""
    file = f"tests/{name}.py"
    sandbox.put({file: text})
    outcomes = sandbox.pytest([file])
    failures = [item.failure for item in outcomes if item.failure]
    findings = outcome_findings(outcomes)[:5]
    if failures and all(
        item.file != program and item.message.startswith(_MISTAKES_OF_A_TEST) for item in failures
    ):
        return Result(name, "malformed", [finding._replace(code=BAD_TEST) for finding in findings]), []
    if failures:
        return Result(name, "failed", findings), []
    idle = idle_tests(text, outcomes)
    sound = [item.name for item in outcomes if item.name not in idle]
    return Result(name, "passed" if sound else "skipped", idle_findings(file, outcomes, idle)), sound
