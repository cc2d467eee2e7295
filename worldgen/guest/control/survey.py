"""Plays at random, to learn what kind of problem a simulator poses."""

from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean
from typing import Any, NamedTuple, Protocol

import numpy as np

from .. import InterfaceError
from ..values import fields
from .actions import ActionSpace
from .clock import find_clock
from .model import Model, Rewind, State, go_on, where
from .scenarios import FIRST_SEED, Luck

_STEPS = 2000
_MEMORY_STEPS = 300  # at least


class Outcome(NamedTuple):
    """What one action does in one state, over some scenarios: a chance node."""

    action: Any
    reward: float
    chances: dict[State, float]  # of the states that go on, each with its clock set back
    final_reward: float  # if this is the episode's last step


class Method(Protocol):
    """A way to choose actions. `left` counts the steps of the episode that remain, this one included."""

    def begin(self) -> None:
        """Forgets the last episode."""

    def values(self, state: State, left: int, also: Sequence[Any] = ()) -> list[tuple[Any, float]]:
        """Returns actions with their expected returns: the best that it finds, and the actions `also`."""


class Problem:
    """`starts` are first states, as plain data. `space` may be None if the simulator lists legal actions.

    With `whole_states`, a simulator whose steps depend on something that `set_state` does not set is refused.
    """

    def __init__(
        self,
        model: Model,
        space: ActionSpace | None,
        starts: Sequence[Any],
        horizon: int,
        discount: float,
        whole_states: bool = False,
    ) -> None:
        self.model, self.space, self.discount = model, space, discount
        self.starts = [*map(model.pack, starts)]
        self.is_listed = model.has_legal_actions or bool(space and space.listed)
        steps = self._random_play(horizon)
        moves = [(state, action, after) for state, action, _, after in steps if after]
        cases = [step[:2] for step in steps]
        self.luck = Luck(model, cases, cases[: max(_MEMORY_STEPS, horizon)] if whole_states else ())
        if case := self.luck.case_with_memory:
            raise InterfaceError(
                f"a step {where(model.unpack(case[0]), case[1])} depends on the steps before it; "
                "put all that step reads, such as a count of the steps, into the state"
            )
        self.clock = find_clock(model, starts, moves, horizon, self.luck.scenarios)
        self.horizon = min(horizon, (self.clock and self.clock.length) or horizon)
        self.typical_reward = fmean(abs(step[2]) for step in steps)
        self.has_shaped_rewards = len({reward for _, _, reward, after in steps if after}) > 1
        self.timeless = lru_cache(2**17)(self._timeless)
        self.visited = [state for state, *_ in steps[::10]]  # a sample, which shows the fields of a state
        seen = {self.timeless(after) for *_, after in moves}
        leaves = (leaf for state in seen for _, leaf in fields(model.unpack(state)))
        has_fractions = any(isinstance(leaf, float) and not leaf.is_integer() for leaf in leaves)
        self.is_continuous = has_fractions and len(seen) > 0.8 * len(moves) > 100

    def actions(self, state: State) -> list[Any]:
        """Lists them, where `is_listed`."""
        if self.model.has_legal_actions:
            return self.model.legal_actions(state)
        assert self.space and self.space.listed
        return self.space.listed

    def outcomes(self, state: State, actions: Sequence[Any], scenarios: Sequence[Rewind]) -> list[Outcome]:
        """Takes a `timeless` state."""
        model, clock, found = self.model, self.clock, []
        last = None
        if clock and clock.length and clock.has_final_reward:
            last = model.pack(clock.set(model.unpack(state), clock.length - 1))
        for action in actions:
            reward, drawn = model.sample(state, action, scenarios)
            chances = dict[State, float]() if clock else drawn
            for after, chance in drawn.items() if clock else ():
                timeless = self.timeless(after)
                chances[timeless] = chances.get(timeless, 0) + chance
            final_reward = model.sample(last, action, scenarios)[0] if last else reward
            found.append(Outcome(action, reward, chances, final_reward))
        return found

    def steps_left(self, state: Any, limit: int | None) -> int:
        """Goes by the state's clock and the caller's limit. With neither, the whole horizon lies ahead."""
        left = self.horizon if limit is None else min(limit, self.horizon)
        if self.clock and self.clock.length:
            left = min(left, self.clock.length - self.clock.steps_taken(state))
        return max(1, left)

    def random_action(self, state: State, chooser: np.random.Generator) -> Any:
        """Returns None at a dead end."""
        if self.space and not self.is_listed:
            return self.space.sample(chooser)
        actions = self.actions(state)
        return actions[chooser.integers(len(actions))] if actions else None

    def _timeless(self, state: State) -> State:
        """Returns the state with its clock set back to the start."""
        return self.model.pack(self.clock.set(self.model.unpack(state), 0)) if self.clock else state

    def _random_play(self, horizon: int) -> list[tuple[State, Any, float, State | None]]:
        chooser, steps = np.random.default_rng(0), list[tuple[State, Any, float, State | None]]()
        for episode in range(_STEPS):
            self.model.reseed(FIRST_SEED + episode)
            state: State | None = self.starts[episode % len(self.starts)]
            for _ in range(min(horizon, _STEPS // 4)):
                if state is None or (action := self.random_action(state, chooser)) is None:
                    break
                reward, after = self.model.sample(state, action, [go_on])
                steps.append((state, action, reward, state := next(iter(after), None)))
            if len(steps) >= _STEPS:
                break
        if not steps:
            raise InterfaceError("legal_actions lists nothing in any first state")
        return steps
