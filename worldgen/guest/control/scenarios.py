"""Common random numbers. A scenario is one seed of the simulator's luck, in which every action is tried.

Actions then differ by their merits, and not by their draws. The scenarios are ordered by herding, so that
the first few already stand for all: 32 Poisson demands have about the right mean and spread.
"""

import random
import sys
from collections.abc import Sequence
from functools import partial
from itertools import cycle, islice
from typing import Any, TypeAlias

import numpy as np

from ..values import close, fields, is_number
from .model import Model, Rewind, State, go_on

Case: TypeAlias = tuple[State, Any]  # with an action
_Draw: TypeAlias = tuple[float, State | None]  # the reward, and the next state unless the episode ended

FIRST_SEED = 2**31  # episodes have smaller ones, so that the planner never sees their draws
MOST_DRAWS = 512

_POOL = 2048
_PROBES = 12
_TRIAL_STEPS = 6000  # in which a simulator may show that it is random


class Luck:
    """Finds out how to rewind this simulator. `scenarios` has one entry if it is not random.

    A reset may replace a generator that the scenarios hold, so none may follow, unless they are resets.
    """

    def __init__(self, model: Model, cases: Sequence[Case], memory_cases: Sequence[Case] = ()) -> None:
        self._model = model
        self._needs_reset = self._is_drawn_in_reset(cases[:: 1 + len(cases) // 100])
        self.case_with_memory = self._find_memory(memory_cases)
        self._generators = _generators(model)
        before = [*map(_position, self._generators)]
        probes = self._cases_left_to_chance(cases)
        self._generators = [
            one for one, was in zip(self._generators, before, strict=True) if _position(one) != was
        ]
        self.is_random = bool(probes)
        self.scenarios = self._herded(probes[:: 1 + len(probes) // _PROBES]) if probes else [go_on]

    def rewind(self, number: int) -> Rewind:
        seed = FIRST_SEED + number
        if self._needs_reset:
            return partial(self._model.reseed, seed)
        rewinds = [_rewind(generator, seed) for generator in self._generators]
        return rewinds[0] if len(rewinds) == 1 else lambda: [rewind() for rewind in rewinds]

    def _find_memory(self, cases: Sequence[Case]) -> Case | None:
        """Returns a case that, with the same luck, comes out otherwise after the others than after a reset.

        It has to do so after each of two resets, or it may be luck from a generator that is out of sight.
        """

        def outcomes(seed: int, afresh: bool) -> list[_Draw]:
            drawn: list[_Draw] = []
            for case in cases:
                if afresh or not drawn:
                    self._model.reseed(seed)
                    rewinds = [_rewind(one, FIRST_SEED) for one in _generators(self._model)]
                for rewind in rewinds:
                    rewind()
                drawn.append(self._draw(case, go_on))
            return drawn

        if self._needs_reset:
            return None
        fresh, later = outcomes(FIRST_SEED, True), outcomes(FIRST_SEED, False)
        suspects = [at for at in range(len(cases)) if not self._are_alike(fresh[at], later[at])]
        if not suspects:
            return None
        again = outcomes(FIRST_SEED + 1, True), outcomes(FIRST_SEED + 1, False)
        return cases[suspects[0]] if again == (fresh, later) else None

    def _is_drawn_in_reset(self, cases: Sequence[Case]) -> bool:
        """A reset is slow, so it is used only where seeding the generators in sight is not enough."""
        runs = []
        for seed in (FIRST_SEED, FIRST_SEED + 1):
            self._model.reseed(seed)
            for generator in _generators(self._model):
                _rewind(generator, FIRST_SEED)()
            runs.append([self._draw(case, go_on) for case in cases])
        return not all(map(self._are_alike, *runs))

    def _cases_left_to_chance(self, cases: Sequence[Case]) -> list[Case]:
        first: dict[int, _Draw] = {}
        found: dict[int, Case] = {}
        for at, case in islice(cycle(enumerate(cases)), max(_TRIAL_STEPS, 2 * len(cases))):
            if self._needs_reset:
                self._model.reseed(FIRST_SEED + self._model.steps)
            drawn = self._draw(case, go_on)
            if not self._are_alike(first.setdefault(at, drawn), drawn):
                found[at] = case
        return list(found.values())

    def _herded(self, probes: Sequence[Case]) -> list[Rewind]:
        rewinds = [self.rewind(number) for number in range(_POOL)]
        columns = []
        for case in probes:
            drawn = [self._draw(case, rewind) for rewind in rewinds]
            described = {one: self._described(one) for one in dict.fromkeys(drawn)}
            for name in list(dict.fromkeys(name for row in described.values() for name in row))[:16]:
                numbers = {one: _as_number(row.get(name, 0)) for one, row in described.items()}
                columns.append([numbers[one] for one in drawn])
        points = np.array(columns, dtype=float).T
        points = (points - points.mean(axis=0)) / (points.std(axis=0) + 1e-12)
        return [rewinds[at] for at in _herd(points, MOST_DRAWS)]

    def _draw(self, case: Case, rewind: Rewind) -> _Draw:
        reward, states = self._model.sample(*case, [rewind])
        return reward, next(iter(states), None)

    def _are_alike(self, one: _Draw, other: _Draw) -> bool:
        if one == other:
            return True
        left, right = self._described(one), self._described(other)
        return left.keys() == right.keys() and all(close(left[name], right[name]) for name in left)

    def _described(self, drawn: _Draw) -> dict[str, Any]:
        reward, state = drawn
        return {
            "reward": reward,
            "done": not state,
            **dict(fields(state and self._model.unpack(state), "state")),
        }


def _herd(points: Any, count: int) -> list[int]:
    """Adds, each time, the point that leaves the least energy distance between the chosen and all."""
    squares = (points**2).sum(axis=1)
    distances = np.sqrt(np.maximum(0, squares[:, None] + squares - 2 * points @ points.T))
    to_all, to_chosen = distances.mean(axis=1), np.zeros(len(points))
    chosen: list[int] = []
    while len(chosen) < count:
        chosen.append(int(np.argmin(to_all - to_chosen / (len(chosen) + 1))))
        to_chosen += distances[chosen[-1]]
        to_all[chosen[-1]] = np.inf
    return chosen


def _as_number(value: Any) -> float:
    return value if is_number(value) else sum(repr(value).encode())


def _generators(model: Model) -> list[Any]:
    owner = type(model.environment)
    homes = (model.environment, owner, sys.modules.get(owner.__module__))
    held = [value for home in homes for value in getattr(home, "__dict__", {}).values()]
    kinds = (np.random.Generator, np.random.RandomState, random.Random)
    return [*(value for value in held if isinstance(value, kinds)), *model.global_generators]


def _rewind(generator: Any, seed: int) -> Rewind:
    if not isinstance(generator, np.random.Generator):
        return partial(generator.seed, seed)
    bits = generator.bit_generator
    return partial(setattr, bits, "state", type(bits)(seed).state)


def _position(generator: Any) -> object:
    if isinstance(generator, np.random.Generator):
        return repr(generator.bit_generator.state)
    return generator.getstate() if hasattr(generator, "getstate") else repr(generator.get_state())
