"""A simulator as a function of its parameters, on the recorded states and actions."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

import numpy as np

from .. import InterfaceError
from ..cpu_limit import OutOfTime, cpu_limit
from ..probes import outcome_of
from ..simulator import Simulator
from ..values import TOLERANCE, named, plain
from .columns import Array, Columns
from .parameters import Parameter, with_values

_MOST_ROWS, _LEAST_ROWS = 2000, 30
_MOST_NUMBERS = 4_000_000  # in the covariances of all rows
_HANG_SECONDS = 30  # of CPU time, for one pass over the transitions
_WORK = 40_000_000  # lines of the simulator that one phase of a fit may run
_LEAST_PASSES = 400  # over the transitions, for which a slow simulator gets fewer of them
_PROBED_ROWS, _PROBES = 200, 4


class Model:
    """A point is an array with the position of each parameter, from 0 to 1."""

    def __init__(self, source: str, parameters: Sequence[Parameter], transitions: Sequence[Any]) -> None:
        """A transition is a state, an action, and the three parts of the outcome."""
        self._source, self.parameters = source, parameters
        self.states, self._actions = ([item[part] for item in transitions] for part in (0, 1))
        self.columns = Columns(self.states, [item[2:] for item in transitions])
        self.declared = np.array([item.position_of(item.value) for item in parameters])
        self.is_integer = np.array([item.is_integer for item in parameters])
        self.steps_left, self.was_cut_short = 0, False
        order = np.random.default_rng(0).permutation(len(transitions))  # any first few are a sample
        self._allowance = _WORK // max(1, self._lines_a_step(order[:3]))
        most = min(_MOST_NUMBERS // len(self.columns.names) ** 2, self._allowance // _LEAST_PASSES)
        self.rows = order[: np.clip(most, _LEAST_ROWS, _MOST_ROWS)]
        self.begin_phase()

    def begin_phase(self) -> None:
        self.steps_left = self._allowance

    def is_spent(self) -> bool:
        """Ask only before work that is then left out."""
        self.was_cut_short |= self.steps_left <= 0
        return self.steps_left <= 0

    def values(self, point: Array) -> list[float]:
        return [item.value_at(float(at)) for item, at in zip(self.parameters, point, strict=True)]

    def predict(self, point: Array, rows: Array, seeds: Array = None, states: Any = None) -> Array:
        """An outcome's columns for each row, all NaN where it raises. `states` replace the recorded ones."""
        predicted = np.full((len(rows), len(self.columns.names)), np.nan)
        for index, leaves in enumerate(self._outcomes(point, rows, seeds, states)):
            if leaves:
                predicted[index] = self.columns.row(leaves)
        return predicted

    def real_columns(self, point: Array) -> Array:
        """Marks those in which the simulator gives floats. The others count or name something."""
        outcomes = self._outcomes(point, self.rows[:_PROBED_ROWS])
        real = {name for leaves in outcomes for name, value in leaves.items() if isinstance(value, float)}
        return np.array([name in real for name in self.columns.names])

    def is_random(self) -> bool:
        """It is tried in the middle of the ranges too, since a first guess of 0 can turn chance off."""
        rows = self.rows[:_PROBED_ROWS]
        for point in (self.declared, np.full_like(self.declared, 0.5)):
            once, again = np.split(self.predict(point, np.tile(rows, 2), np.tile(rows, 2)), 2)
            if not np.allclose(once, again, atol=TOLERANCE, equal_nan=True):
                raise InterfaceError(
                    "a step comes out differently with the same state, action and seed; "
                    "draw from a generator that reset(seed) seeds, and keep all else in the state"
                )
            first, *others = (self.predict(point, rows, rows * _PROBES + at) for at in range(_PROBES))
            if not all(np.array_equal(first, other, equal_nan=True) for other in others):
                return True
        return False

    def require_a_step(self, point: Array) -> None:
        """Lets the simulator's own exception out, if no transition gets through at all."""
        if not any(self._outcomes(point, self.rows)):
            outcome_of(self._load(point), self.states[0], self._actions[0])

    def _lines_a_step(self, rows: Array) -> int:
        """Measures the simulator's slowness in a way that a busy machine does not change."""
        lines = 0

        def count(frame: FrameType, *_: object) -> Any:
            nonlocal lines
            if frame.f_globals.get("__name__") != "simulator":
                return None
            lines += 1
            return count

        sys.settrace(count)
        try:
            self._outcomes(self.declared, rows[:0])
            loading = lines
            self._outcomes(self.declared, rows)
        finally:
            sys.settrace(None)
        return (lines - 2 * loading) // len(rows)

    def _load(self, point: Array) -> Simulator:
        """The whole module runs again, so constants that are derived from a parameter follow it."""
        module = sys.modules["simulator"] = ModuleType("simulator")
        module.__file__ = str(Path("simulator.py").absolute())
        source = with_values(self._source, self.parameters, self.values(point))
        exec(compile(source.removeprefix("\ufeff"), module.__file__, "exec"), vars(module))
        return Simulator()

    def _outcomes(
        self, point: Array, rows: Array, seeds: Array = None, states: Any = None
    ) -> list[dict[str, Any]]:
        outcomes: list[dict[str, Any]] = [{} for _ in rows]
        self.steps_left -= len(rows)
        try:
            with cpu_limit(_HANG_SECONDS), suppress(Exception):
                simulator = self._load(point)
                for index, row in enumerate(rows.tolist()):
                    with suppress(Exception):
                        if seeds is not None:
                            simulator.reseed(int(seeds[index]))
                        simulator.set_state(self.states[row] if states is None else states[index])
                        state, reward, done = simulator.step(self._actions[row])
                        outcomes[index] = named((plain(state), reward, done))
        except OutOfTime:
            pairs = zip(self.parameters, self.values(point), strict=True)
            values = ", ".join(f"{item.name} = {value}" for item, value in pairs)
            raise TimeoutError(f"it hangs or is too slow with {values}; narrow the ranges") from None
        return outcomes
