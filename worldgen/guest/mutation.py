"""Tries a program's mutants: first beside the original, then against the tests."""

import importlib
import random
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, Protocol

import numpy as np

from . import InterfaceError
from .cpu_limit import OutOfTime, cpu_limit
from .retesting import first_failure, silence

_SLOWDOWN = 5  # a mutant that takes this many times the original's CPU time, and a second more, has hung


class Probe(Protocol):
    """It records the original when it is made. Its methods are about the mutant that is loaded then."""

    is_blind: bool  # it found no step to take, and so can call no mutant harmless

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
        with _lines_run(str(self._path)) as self.reached:
            self._original = self._load(self._source)
            self._probe: Probe = make_probe(*probe[1:])
        if self._probe.is_blind:
            self.reached.clear()
        # Whatever tells the original from itself would catch every mutant.
        began = time.process_time()
        self._load(self._source)
        if self._probe.is_refuted() or self._probe.find_difference() is not None or self._tests_fail():
            raise InterfaceError("it or one of its tests behaves differently each time that it is run")
        self._seconds = 1 + _SLOWDOWN * (time.process_time() - began)

    def fate(self, start: int, end: int, new: str, reached: bool) -> tuple[str, str]:
        """Returns what came of the edit, and for a survivor the question that would settle it."""
        source = self._source[:start] + new.encode() + self._source[end:]
        try:
            with cpu_limit(self._seconds):
                self._load(source)
                if self._probe.is_refuted():
                    return "caught", ""
                difference = self._probe.find_difference()
        except OutOfTime:
            return "hung", ""
        except BaseException:  # any test at all would fail, so this says nothing of the tests
            return "broken", ""
        if difference is None and reached:
            return "harmless", ""
        with suppress(OutOfTime), cpu_limit(self._seconds):
            self._load(source)
            if self._tests_fail():
                return "caught", ""
        if difference is None:
            return "survived", ""
        with suppress(OutOfTime), cpu_limit(self._seconds):
            return "survived", self._probe.question(difference, self._original)
        return "hung", ""

    def _load(self, source: bytes) -> ModuleType:
        """The file stays as it is, so a test that reads the source catches nothing."""
        module = sys.modules[self._path.stem] = ModuleType(self._path.stem)
        module.__file__ = str(self._path)
        exec(compile(source.decode(), self._path, "exec"), vars(module))
        return module

    def _tests_fail(self) -> bool:
        random.seed(0)
        np.random.seed(0)
        failed = first_failure(self._files, self._tests.__contains__) if self._tests else ""
        self._files.sort(key=lambda file: not failed.startswith(file))  # it may well catch the next one too
        return bool(failed)


_trial: _Trial


def prepare(file: str, probe: list[Any], tests: list[str]) -> list[int]:
    """Records the original. Returns the lines that it ran. `tests` are pytest's ids."""
    global _trial
    with silence():
        _trial = _Trial(file, probe, tests)
    return sorted(_trial.reached)


def try_mutants(
    edits: list[list[Any]], most: int, most_survivors: int, seconds: float
) -> list[tuple[str, str]]:
    """Returns the fates of the first edits, up to one of the limits. Broken ones do not count to `most`."""
    rows, fates = [], Counter[str]()
    deadline = time.process_time() + seconds
    with silence():
        for edit in edits:
            rows.append(_trial.fate(*edit))
            fates[rows[-1][0]] += 1
            is_enough = len(rows) - fates["broken"] == most or fates["survived"] == most_survivors
            if is_enough or time.process_time() > deadline:
                break
    return rows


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
