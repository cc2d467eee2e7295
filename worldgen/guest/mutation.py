"""Tries a program's mutants: first beside the original, then against the tests."""

import importlib
import os
import random
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, Protocol

import numpy as np

from . import InterfaceError
from .cpu_limit import cpu_limit
from .retesting import tests_fail

_SLOWDOWN = 5  # a mutant that takes this many times the original's CPU time, and a second more, has hung


class Probe(Protocol):
    """It records the original when it is made. Its methods are about the mutant that is loaded then."""

    def is_refuted(self) -> bool:
        """Whether something other than a test shows that the mutant is wrong."""

    def find_difference(self) -> Any:
        """A situation in which the mutant does not behave as the original does, or None."""

    def question(self, difference: Any, original: ModuleType) -> str:
        """Asks what should happen there, and gives neither program's answer."""


class _Trial:
    def __init__(self, file: str, probe: list[Any], tests: list[str]) -> None:
        self._path, self._tests = Path(file).absolute(), set(tests)
        self._source = self._path.read_bytes()
        self._files = list(dict.fromkeys(test.partition("::")[0] for test in tests))
        make_probe = importlib.import_module(f"guest.{probe[0]}").Probe
        began = time.process_time()
        with _lines_run(str(self._path)) as self.reached:
            self._original = self._load(self._source)
            self._probe: Probe = make_probe(*probe[1:])
        # Whatever tells the original from itself would catch every mutant.
        self._load(self._source)
        if self._probe.is_refuted() or self._probe.find_difference() is not None or self._tests_fail():
            raise InterfaceError("it or one of its tests behaves differently each time that it is run")
        self._seconds = 1 + _SLOWDOWN * (time.process_time() - began)

    def fate(self, start: int, end: int, new: str, reached: bool) -> tuple[str, str]:
        """Returns what came of the edit, and for a survivor the question that would settle it."""
        try:
            with cpu_limit(self._seconds):
                self._load(_edited(self._source, start, end, new))
                if self._probe.is_refuted():
                    return "caught", ""
                difference = self._probe.find_difference()
        except BaseException:  # any test at all would fail, so this says nothing of the tests
            return "broken", ""
        if difference is None and reached:
            return "harmless", ""
        self._load(_edited(self._source, start, end, new))
        with cpu_limit(self._seconds):
            if self._tests_fail():
                return "caught", ""
        return "survived", "" if difference is None else self._probe.question(difference, self._original)

    def _load(self, source: bytes) -> ModuleType:
        """The file stays as it is, so a test that reads the source catches nothing."""
        module = sys.modules[self._path.stem] = ModuleType(self._path.stem)
        module.__file__ = str(self._path)
        exec(compile(source.decode(), self._path, "exec"), vars(module))
        return module

    def _tests_fail(self) -> bool:
        random.seed(0)
        np.random.seed(0)
        return bool(self._tests) and tests_fail(self._files, self._tests.__contains__)


_trial: _Trial


def prepare(file: str, probe: list[Any], tests: list[str]) -> list[int]:
    """Records the original. Returns the lines that it ran. `tests` are pytest's ids."""
    global _trial
    with _silence():
        _trial = _Trial(file, probe, tests)
    return sorted(_trial.reached)


def try_mutants(edits: list[list[Any]], enough_survivors: int, seconds: float) -> list[tuple[str, str]]:
    """Returns the fates of the first edits: of all, unless one of the limits is reached."""
    fates: list[tuple[str, str]] = []
    deadline = time.process_time() + seconds
    with _silence():
        for edit in edits:
            if (
                time.process_time() > deadline
                or sum(fate == "survived" for fate, _ in fates) >= enough_survivors
            ):
                break
            fates.append(_trial.fate(*edit))
    return fates


def _edited(source: bytes, start: int, end: int, new: str) -> bytes:
    return source[:start] + new.encode() + source[end:]


@contextmanager
def _silence() -> Iterator[None]:
    with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere), redirect_stderr(nowhere):
        yield


@contextmanager
def _lines_run(path: str) -> Iterator[set[int]]:
    lines: set[int] = set()

    def trace(frame: FrameType, event: str, _: object) -> Any:
        if frame.f_code.co_filename != path:
            return None
        if event == "line":
            lines.add(frame.f_lineno)
        return trace

    sys.settrace(trace)
    try:
        yield lines
    finally:
        sys.settrace(None)
