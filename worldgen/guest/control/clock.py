"""Finds a field of the state that only counts the steps, such as the day of a season.

If nothing but the ending depends on it, one sample of a state serves for every day.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from ..values import close, fields, is_number
from .model import Model, Rewind, State
from .scenarios import Case

_Path: TypeAlias = tuple[int | str, ...]

_CASES_A_TICK = 40


@dataclass
class Clock:
    path: _Path
    first: float
    tick: float
    length: int | None = None  # the steps after which it ends every episode
    has_final_reward: bool = False  # the last step pays something more, such as for what is left over

    def steps_taken(self, state: Any) -> int:
        return round(float(_at(state, self.path) - self.first) / self.tick)

    def set(self, state: Any, steps_taken: int) -> Any:
        """Takes and returns plain data."""
        return _replaced(state, self.path, self.first + steps_taken * self.tick)


def find_clock(
    model: Model,
    starts: Sequence[Any],
    moves: Sequence[tuple[State, Any, State]],
    horizon: int,
    scenarios: Sequence[Rewind],
) -> Clock | None:
    """`moves` are steps of random play. A field whose first value varies says more than the steps taken."""
    pairs = [(model.unpack(state), model.unpack(after)) for state, _, after in moves]
    for path in _numbers(pairs[0][0]) if pairs else ():
        try:
            ticks = {_at(after, path) - _at(state, path) for state, after in pairs}
            firsts = {_at(start, path) for start in starts}
            if len(ticks) == len(firsts) == 1 and (tick := ticks.pop()) in (1, -1):
                clock = Clock(path, firsts.pop(), tick)
                if _only_counts(clock, model, [move[:2] for move in moves], horizon, scenarios):
                    return clock
        except Exception:  # the field is not always there, or the simulator refuses a state with it changed
            continue
    return None


def _only_counts(
    clock: Clock, model: Model, cases: Sequence[Case], horizon: int, scenarios: Sequence[Rewind]
) -> bool:
    """Tries each time against the first, in the same scenario. Notes in the clock where it ends."""

    def case(number: int, time: int) -> Case:
        state, action = cases[number * 7919 % len(cases)]
        return model.pack(clock.set(model.unpack(state), time)), action

    def legal_actions(number: int, time: int) -> list[Any]:
        return model.legal_actions(case(number, time)[0]) if model.has_legal_actions else []

    def outcome(number: int, time: int) -> tuple[float, list[Any]]:
        reward, states = model.sample(*case(number, time), [scenarios[number % len(scenarios)]])
        return reward, [leaf for after in states for _, leaf in fields(clock.set(model.unpack(after), 0))]

    count = max(4, min(_CASES_A_TICK, 4000 // horizon))
    for time in range(1, horizon):
        numbers = range(time * count, (time + 1) * count + _CASES_A_TICK * (time < 32))
        if any(legal_actions(number, 0) != legal_actions(number, time) for number in numbers):
            return False
        pairs = [(outcome(number, 0), outcome(number, time)) for number in numbers]
        has_same_rewards = all(close(first[0], later[0]) for first, later in pairs)
        if not any(later[1] for _, later in pairs) and any(first[1] for first, _ in pairs):
            clock.length, clock.has_final_reward = time + 1, not has_same_rewards
            return True
        if not has_same_rewards or any(first[1] != later[1] for first, later in pairs):
            return False
    return True


def _numbers(value: Any, path: _Path = ()) -> Iterator[_Path]:
    if isinstance(value, list | dict):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from _numbers(value[key], (*path, key))
    elif is_number(value) and path:
        yield path


def _at(value: Any, path: _Path) -> Any:
    for key in path:
        value = value[key]
    return value


def _replaced(value: Any, path: _Path, new: float) -> Any:
    if not path:
        return new
    copy = value.copy()
    copy[path[0]] = _replaced(value[path[0]], path[1:], new)
    return copy
