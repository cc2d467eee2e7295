"""Runs pytest in the worker, and reports each test's outcome as plain data."""

from collections.abc import Generator
from typing import Any
from unittest import SkipTest

import pytest

from .failures import FOLDER, describe

_FLAGS = ["-p", "no:cacheprovider", "-p", "no:faulthandler", "--capture=no", "--tb=no", "-qq", "--no-summary"]
_WAYS_OUT = (pytest.skip.Exception, pytest.xfail.Exception, SkipTest)


def run_tests(name: str, flags: list[str]) -> list[tuple[str, str, dict[str, Any] | None]]:
    recorder = _Recorder(name)
    code = pytest.main([f"{FOLDER}{name}", f"--rootdir={FOLDER}", *_FLAGS, *flags], plugins=[recorder])
    if code not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED) and not recorder.failures:
        raise RuntimeError(f"pytest could not run {name}: {pytest.ExitCode(code).name.lower()}")
    return [
        (test, "failed" if test in recorder.failures else status, recorder.failures.get(test))
        for test, status in recorder.statuses.items()
    ]


class _Recorder:
    def __init__(self, name: str) -> None:
        self._running = name
        self.statuses: dict[str, str] = {}
        self.failures: dict[str, dict[str, Any]] = {}

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self.statuses[item.nodeid] = "skipped"  # until it has run

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._running = nodeid

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, Any]:
        report = yield
        if report.skipped:
            self._refuse_skip_from_inside(collector.nodeid, report.call)
        return report

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: Any) -> Generator[None, Any, Any]:
        self._refuse_skip_from_inside(item.nodeid, call)
        report = yield
        if report.when == "call" and report.passed and not hasattr(report, "wasxfail"):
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

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        """Also follows pytest.exit, which can claim any exit code."""
        if not isinstance(excinfo.value, pytest.Session.Interrupted):
            self.statuses[self._running] = "failed"
            self.failures[self._running] = describe(excinfo.value)

    def _refuse_skip_from_inside(self, test: str, call: Any) -> None:
        """A test may skip itself. The code that it tests may not."""
        if call.excinfo and isinstance(call.excinfo.value, _WAYS_OUT):
            failure = describe(call.excinfo.value)
            if failure["file"] not in ("", "conftest.py", test.partition("::")[0]):
                self.statuses[test] = "failed"
                message = f"the code under test tried to skip the test: {failure['message']}"
                self.failures[test] = {**failure, "message": message}
