"""Runs pytest in the worker, and reports each test's outcome as plain data."""

from collections.abc import Generator
from typing import Any

import pytest

from .failures import FOLDER, describe

_FLAGS = ["-p", "no:cacheprovider", "-p", "no:faulthandler", "--capture=no", "--tb=no", "-qq", "--no-summary"]


def run_tests(name: str, flags: list[str]) -> list[tuple[str, str, dict[str, Any] | None]]:
    recorder = _Recorder()
    code = pytest.main([f"{FOLDER}{name}", f"--rootdir={FOLDER}", *_FLAGS, *flags], plugins=[recorder])
    if code not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED) and not recorder.failures:
        raise RuntimeError(f"pytest could not run {name}: {pytest.ExitCode(code).name.lower()}")
    return [
        (test, "failed" if test in recorder.failures else status, recorder.failures.get(test))
        for test, status in recorder.statuses.items()
    ]


class _Recorder:
    def __init__(self) -> None:
        self.statuses: dict[str, str] = {}
        self.failures: dict[str, dict[str, Any]] = {}

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self.statuses[item.nodeid] = "skipped"  # until it has run

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, Any]:
        report = yield
        if report.when == "call" and report.passed:
            self.statuses[item.nodeid] = "passed"
        elif report.failed:  # pytest_exception_interact follows with the details, if there was an exception
            self.failures[item.nodeid] = {"kind": "exception", "message": str(report.longrepr)}
        return report

    def pytest_exception_interact(self, node: pytest.Item | pytest.Collector, call: Any) -> None:
        error = call.excinfo.value
        if isinstance(error, pytest.Collector.CollectError) and error.__cause__:
            error = error.__cause__
        self.statuses[node.nodeid] = "failed"
        if isinstance(error, pytest.FixtureLookupError):
            error = LookupError(f"there is no fixture named {error.argname!r}")
        self.failures[node.nodeid] = describe(error)
