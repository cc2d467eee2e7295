"""Runs the same tests on one mutant after another, and stops each run at its first failure."""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from unittest import SkipTest

import pytest

from .cpu_limit import OutOfTime, cpu_limit

# pytest starts once for each mutant, and these plugins are most of what that costs.
_UNUSED_PLUGINS = (
    *("cacheprovider", "doctest", "faulthandler", "junitxml", "pastebin", "setuponly", "setupplan"),
    *("stepwise", "terminal", "threadexception", "unraisableexception"),
)
_FLAGS = ["--assert=plain", "--capture=sys", *(f"-pno:{name}" for name in _UNUSED_PLUGINS)]
_WAYS_OUT = (pytest.skip.Exception, pytest.xfail.Exception, SkipTest)


def tests_fail(
    files: Sequence[str],
    counts: Callable[[str], bool],
    errors: tuple[type[BaseException], ...] = (BaseException,),
) -> bool:
    """Whether one of those errors fails a test whose id `counts`."""
    folder = os.getcwd()
    for name in (*(Path(file).stem for file in files), "conftest"):  # they hold the last mutant's classes
        sys.modules.pop(name, None)
    watcher = _Watcher(counts, errors)
    with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere), redirect_stderr(nowhere):
        pytest.main([*files, f"--rootdir={folder}", *_FLAGS], plugins=[watcher])
    os.chdir(folder)
    return watcher.failed


def failing_domains(file: str, idle: list[str], domains: list[str], seconds: float) -> list[bool]:
    """For each PDDL domain, whether an assertion in the file fails on it."""
    verdicts = (AssertionError, pytest.fail.Exception)
    failed = [False] * len(domains)
    for index, text in enumerate(domains):
        Path("domain.pddl").write_text(text, encoding="utf-8")
        with suppress(OutOfTime), cpu_limit(seconds):
            failed[index] = tests_fail([file], lambda test: test.partition("[")[0] not in idle, verdicts)
    return failed


class _Watcher:
    def __init__(self, counts: Callable[[str], bool], errors: tuple[type[BaseException], ...]) -> None:
        self._counts, self._errors = counts, errors
        self.failed = False

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items[:] = [
            item for item in items if self._counts(item.nodeid) and not item.get_closest_marker("xfail")
        ]

    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> None:
        """Leaves before pytest describes the failure, which is slow."""
        if call.excinfo and not call.excinfo.errisinstance(_WAYS_OUT):
            self.failed = call.excinfo.errisinstance(self._errors)
            if self.failed or call.excinfo.errisinstance(OutOfTime):
                pytest.exit("one failure is enough")

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self.failed |= report.failed and BaseException in self._errors
