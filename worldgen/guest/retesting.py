"""Runs the same tests on one mutant after another, and stops each run at its first failure."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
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


def first_failure(files: Sequence[str], counts: Callable[[str], bool], only_assertions: bool = False) -> str:
    """Returns the id of the first test that fails, among those whose id `counts`; or ""."""
    folder = os.getcwd()
    for name in (*(Path(file).stem for file in files), "conftest"):  # they hold the last mutant's classes
        sys.modules.pop(name, None)
    watcher = _Watcher(counts, only_assertions)
    with silence():
        pytest.main([*files, f"--rootdir={folder}", *_FLAGS], plugins=[watcher])
    os.chdir(folder)
    return watcher.failed


def failing_domains(file: str, idle: list[str], domains: list[str], seconds: float) -> list[bool]:
    """For each PDDL domain, whether an assertion in the file fails on it."""

    def counts(test: str) -> bool:
        return test.partition("[")[0] not in idle

    failed = [False] * len(domains)
    for index, text in enumerate(domains):
        Path("domain.pddl").write_text(text, encoding="utf-8")
        with suppress(OutOfTime), cpu_limit(seconds):
            failed[index] = bool(first_failure([file], counts, only_assertions=True))
    return failed


@contextmanager
def silence() -> Iterator[None]:
    """What a hundred mutants print would pass the sandbox's limit."""
    with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere), redirect_stderr(nowhere):
        yield


class _Watcher:
    def __init__(self, counts: Callable[[str], bool], only_assertions: bool) -> None:
        self._counts, self._only_assertions = counts, only_assertions
        self.failed = ""

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed and not self._only_assertions:
            self.failed = report.nodeid

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items[:] = [
            item for item in items if self._counts(item.nodeid) and not item.get_closest_marker("xfail")
        ]

    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> None:
        """Leaves before pytest describes the failure, which is slow."""
        if call.excinfo is None or call.excinfo.errisinstance(_WAYS_OUT):
            return
        if not self._only_assertions or call.excinfo.errisinstance((AssertionError, pytest.fail.Exception)):
            self.failed = item.nodeid
        if self.failed or call.excinfo.errisinstance(OutOfTime):
            pytest.exit("one failure is enough")
