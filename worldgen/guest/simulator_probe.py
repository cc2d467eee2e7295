"""Tells a simulator from its mutants, by their first states and by single steps from many states."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import cycle, islice
from types import ModuleType
from typing import Any

from .distributions import differing_field, unseen_field
from .probes import legal_actions, outcome_of
from .simulator import Simulator
from .simulator_cases import Case, choose_cases
from .tolerance import beyond, nearby_outcomes, spans
from .values import TOLERANCE, close, named, plain

_CASES, _RANDOM_CASES = 3000, 1500
_FIRST_STATES = 20
_DRAWS = (30, 1000)  # most differences show in the smaller sample
_MOST_SAMPLED = 6  # cases of one mutant
_RESET: Case = (None, None)


class Probe:
    def __init__(
        self, starts: list[Any], actions: list[Any], witnesses: list[list[Any]], tolerance: float | None
    ) -> None:
        """A witness is a held-out state and action, and a seed with which the original is right about it."""
        self._module, self._tolerance = sys.modules["simulator"], tolerance
        self._samples: dict[tuple[str, int], list[Any]] = {}
        cases = choose_cases(starts, actions, _CASES, is_random=False)
        once, again = (self._record(cases, seed, reseed=False) for seed in (0, 1))
        self._is_random = [outcome for *_, outcome in once] != [outcome for *_, outcome in again]
        if self._is_random:
            cases = choose_cases(starts, actions, _RANDOM_CASES, is_random=True)
            once = self._record(islice(cycle(cases), _RANDOM_CASES), 0, reseed=True)  # for rare events
        simulator = Simulator()
        resets = self._record([_RESET] * _FIRST_STATES * simulator.can_reset, 0, reseed=True)
        self._records = [*resets, *once]
        self.is_blind = not once
        self._terms = _terms(simulator)
        self._legal = []
        for state in {repr(state): state for (state, _), *_ in once}.values():
            with suppress(Exception):  # as in `_record`
                if (listed := legal_actions(simulator, state)) is not None:
                    self._legal.append((state, listed))
        self._witnesses = [
            ((state, action), seed, _draw(simulator, (state, action), seed))
            for state, action, seed in witnesses
        ]

    def is_refuted(self) -> bool:
        """Whether it cannot give a held-out outcome that the original gives often."""
        simulator, doubts = Simulator(), 0
        for case, seed, recorded in self._witnesses:
            if self._could_pass(simulator, case, seed, recorded):
                continue
            count = _DRAWS[-1] if self._is_random else _DRAWS[0]
            if not any(_same(recorded, drawn, self._margin) for drawn in _draws(case, count)):
                return True
            if (doubts := doubts + 1) == _MOST_SAMPLED:
                break
        return False

    def find_difference(self) -> tuple[Case, str] | None:
        """Returns a case and a field. Equal seeds point to suspects, but only other frequencies count."""
        simulator, sampled = Simulator(), set()
        for name, value in _terms(simulator).items():
            if value != self._terms[name]:
                return _RESET, name
        for state, listed in self._legal:
            if sorted(map(repr, legal_actions(simulator, state) or ())) != sorted(map(repr, listed)):
                return (state, None), "legal_actions"
        for case, seed, outcome in self._records:
            got = _draw(simulator, case, seed if self._is_random or case is _RESET else None)
            if _same(outcome, got) or repr(case) in sampled:
                continue
            for count in _DRAWS:
                ours, theirs = self._sample(case, count), list(_draws(case, count))
                if name := differing_field(ours, theirs):
                    return case, name
            if name := unseen_field(outcome, theirs) or unseen_field(got, ours):  # a rare event differs
                return case, name
            sampled.add(repr(case))
            if len(sampled) == _MOST_SAMPLED:
                break
        return None

    def question(self, difference: tuple[Case, str], original: ModuleType) -> str:
        case, name = difference
        if name in self._terms:
            return f"What is the environment's {name}?"
        if case is _RESET:
            return f"What does reset give as {name}? If that is random: which values, and how often?"
        state, action = (json.dumps(part, ensure_ascii=False) for part in case)
        if name == "legal_actions":
            return f"After set_state({state}), which actions does legal_actions list?"
        asked = f"next_{name}" if name.startswith("state") else name
        chance = " If that is random: which values, and how often?" if self._is_random else ""
        return f"After set_state({state}) and step({action}), what is {asked}?{chance}"

    @property
    def _margin(self) -> float:
        """How far from the original's outcome another can be, while the check accepts both.

        The record is within one tolerance of the original's. The check allows one more, or two if random.
        """
        if not self._tolerance:
            return TOLERANCE
        return (3 if self._is_random else 2) * self._tolerance / (1 - self._tolerance)

    def _could_pass(self, simulator: Simulator, case: Case, seed: int, original: Any) -> bool:
        if _same(original, _draw(simulator, case, seed), self._margin):
            return True
        if not self._tolerance:
            return False
        return not beyond(
            original, spans(nearby_outcomes(simulator, *case, self._tolerance, seed)), self._margin
        )

    def _record(self, cases: Iterable[Case], first_seed: int, reseed: bool) -> list[tuple[Case, int, Any]]:
        simulator, records = Simulator(first_seed), []
        for seed, case in enumerate(cases, first_seed):
            with suppress(Exception):  # an unusual state may be no state at all
                records.append((case, seed, _draw(simulator, case, seed if reseed else None)))
        return records

    def _sample(self, case: Case, count: int) -> list[Any]:
        """The original's outcomes."""
        if (key := (repr(case), count)) not in self._samples:
            mutant, sys.modules["simulator"] = sys.modules["simulator"], self._module
            self._samples[key] = list(_draws(case, count))
            sys.modules["simulator"] = mutant
        return self._samples[key]


def seeded_outcomes(cases: list[list[Any]], draws: int) -> list[list[Any]]:
    """For each state and action, its outcome with each seed up to `draws`."""
    simulator = Simulator()
    return [[_draw(simulator, (state, action), seed) for seed in range(draws)] for state, action in cases]


def _terms(simulator: Simulator) -> dict[str, Any]:
    return {name: getattr(simulator.environment, name, None) for name in ("horizon", "discount")}


def _draws(case: Case, count: int) -> Iterator[Any]:
    simulator = Simulator()
    return (_draw(simulator, case, seed if case is _RESET else None) for seed in range(count))


def _draw(simulator: Simulator, case: Case, seed: int | None) -> list[Any]:
    first = None if seed is None else simulator.reseed(seed)
    return [plain(first), 0.0, False] if case is _RESET else outcome_of(simulator, *case)


def _same(expected: Any, got: Any, tolerance: float = TOLERANCE) -> bool:
    if expected == got:
        return True
    ours, theirs = named(expected), named(got)
    return ours.keys() == theirs.keys() and all(close(ours[name], theirs[name], tolerance) for name in ours)
