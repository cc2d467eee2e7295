"""Steps a simulator for the searches, as cheaply as is safe. A failure names its state and action."""

import inspect
import math
import pickle
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from ..values import native, plain

# Pickled, so that it can be a key, and so that the simulator gets a copy in its own types each time.
State: TypeAlias = bytes
Rewind: TypeAlias = Callable[[], object]  # puts the simulator's random numbers back to one scenario


class NotFinite(Exception):
    """The simulator gave NaN or infinity."""


class Model:
    """`reseed(seed)` restarts the environment's luck. The two examples give the types that it takes."""

    global_generators: Sequence[
        Any
    ] = ()  # those that it may draw from beside its own, and that may be reseeded

    def __init__(
        self,
        environment: Any,
        reseed: Callable[[int], object],
        like_state: Any = None,
        like_action: Any = None,
    ) -> None:
        self.environment, self.reseed = environment, reseed
        self.steps = 0
        self._like_state, self._like_action = like_state, like_action
        self._set_state, self._step = environment.set_state, environment.step
        self.has_legal_actions = callable(getattr(environment, "legal_actions", None))
        self._legal_takes_state = (
            self.has_legal_actions and inspect.signature(environment.legal_actions).parameters
        )
        self._load: Callable[[State], Any] = pickle.loads

    def pack(self, state: Any) -> State:
        """Takes plain data."""
        given = native(state, self._like_state)
        if isinstance(given, np.ndarray):  # a list pickles ten times as fast
            self._load = _load_array
            given = given.tolist()
        return pickle.dumps(given)

    def unpack(self, state: State) -> Any:
        return plain(pickle.loads(state))

    def native_action(self, action: Any) -> Any:
        return action if type(action) is int else native(action, self._like_action)

    def legal_actions(self, state: State) -> list[Any]:
        try:
            self._set_state(self._load(state))
            asked = [self._load(state)] if self._legal_takes_state else []
            return [plain(action) for action in self.environment.legal_actions(*asked)]
        except BaseException as error:
            error.add_note(f"in legal_actions, in the state {self.unpack(state)!r:.300}")
            raise

    def sample(
        self, state: State, action: Any, rewinds: Sequence[Rewind]
    ) -> tuple[float, dict[State, float]]:
        """Steps once in each scenario. Returns the mean reward, and the chance of each state that goes on."""
        set_state, step, load, dumps = self._set_state, self._step, self._load, pickle.dumps
        given, share = self.native_action(action), 1 / len(rewinds)
        total, chances = 0.0, dict[State, float]()
        try:
            for rewind in rewinds:
                rewind()
                set_state(load(state))
                after, reward, done = step(given)
                total += reward
                if not done:
                    after = after.tolist() if type(after) is np.ndarray else after
                    if (key := dumps(after)) in chances:
                        chances[key] += share
                    else:
                        chances[key] = share
                        require_finite(after, "a state")
            require_finite(total, "a reward")
        except BaseException as error:
            error.add_note(where(self.unpack(state), action))
            raise
        self.steps += len(rewinds)
        return float(total) * share, chances

    def roll_out(self, state: State, actions: Sequence[Any], discount: float, rewind: Rewind) -> float:
        """Returns the discounted return of the actions, which are in the simulator's own types."""
        step, total, weight = self._step, 0.0, 1.0
        action, before = actions[0], self._load(state)
        try:
            rewind()
            self._set_state(self._load(state))
            for action in actions:
                after, reward, done = step(action)
                total += weight * reward
                if done:
                    break
                before, weight = after, weight * discount
        except BaseException as error:
            error.add_note(where(plain(before), plain(action)))
            raise
        if not (math.isfinite(total) and (done or _is_finite(after))):
            self._find_fault(state, actions, rewind)
            raise NotFinite(f"step gave a number that is not finite, some steps on from {self.unpack(state)}")
        self.steps += len(actions)
        return total

    def _find_fault(self, state: State, actions: Sequence[Any], rewind: Rewind) -> None:
        """Takes the same steps again with every check, to raise at the first that is not finite."""
        rewind()
        for action in actions:
            state = next(iter(self.sample(state, plain(action), [go_on])[1]), state)


def go_on() -> None:
    """Rewinds nothing."""


def where(state: Any, action: Any) -> str:
    return f"from the state {state!r:.300} with the action {action!r:.300}"


def require_finite(value: Any, what: str) -> None:
    if not _is_finite(value):
        raise NotFinite(f"step gave {what} that is not finite: {plain(value)!r:.200}")


def _is_finite(value: Any) -> bool:
    if type(value) is dict:
        value = list(value.values())
    if not isinstance(value, (list, tuple, np.ndarray)):
        return not isinstance(value, (float, np.floating)) or math.isfinite(value)
    try:
        return math.isfinite(sum(value))
    except TypeError:  # it is not flat, or not all numbers
        return all(map(_is_finite, value))


def _load_array(state: State) -> Any:
    return np.array(pickle.loads(state))
