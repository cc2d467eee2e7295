"""Loads simulator.py, and gives it one strict interface over plain data."""

import importlib
import inspect
import random
import sys
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np

from . import InterfaceError
from .values import native, plain

_REAL_ENVIRONMENTS = ("box2d", "classic_control", "mujoco", "phys2d", "tabular", "toy_text")


class Simulator:
    def __init__(self, seed: int = 0) -> None:
        # A simulator that wraps the real environment would score well and model nothing.
        for family in _REAL_ENVIRONMENTS:
            sys.modules[f"gymnasium.envs.{family}"] = None  # type: ignore[assignment]
        module = importlib.import_module("simulator")
        if not inspect.isclass(getattr(module, "Environment", None)):
            raise InterfaceError("there is no `class Environment`")
        _require_call(module.Environment, "Environment()")
        _seed_globals(seed)
        self.environment = module.Environment()
        _require_call(getattr(self.environment, "set_state", None), "set_state(state)", None)
        _require_call(getattr(self.environment, "step", None), "step(action)", None)
        self.can_reset = hasattr(self.environment, "reset")
        self._takes_seed = self.can_reset and "seed" in inspect.signature(self.environment.reset).parameters
        self.observation_space = self._space("observation_space", seed)
        self.action_space = self._space("action_space", seed)
        self.like_action = None if self.action_space is None else self.action_space.sample()
        self.like_state = None if self.observation_space is None else self.observation_space.sample()
        if self.can_reset:
            self.like_state = self.reset(seed)
        if self.like_action is None and callable(getattr(self.environment, "legal_actions", None)):
            self.like_action = self._listed_action()

    def reset(self, seed: int) -> Any:
        """The first state, in the simulator's own types."""
        _seed_globals(seed)
        reset = self.environment.reset
        if self._takes_seed:
            state = reset(seed=seed)
        else:
            _require_call(reset, "reset(seed)", seed)
            state = reset(seed)
        if state is None:
            raise InterfaceError("reset(seed) must return the first state")
        with_info = isinstance(state, tuple) and len(state) == 2 and isinstance(state[1], dict)
        return state[0] if with_info else state

    def reseed(self, seed: int) -> Any:
        """Makes the next steps repeatable. Returns the first state, if there is a `reset`."""
        if self.can_reset:
            return self.reset(seed)
        _seed_globals(seed)
        return None

    def set_state(self, state: Any) -> Any:
        """Takes plain data. Returns the object that the simulator was given."""
        given = native(state, self.like_state)
        try:
            self.environment.set_state(given)
        except Exception as error:
            error.add_note(f"in set_state({given!r:.300})")
            raise
        return given

    def step(self, action: Any) -> tuple[Any, float, bool]:
        """Takes plain data. The state comes back in the simulator's own types."""
        like = 0 if self.like_action is None else self.like_action  # an integer also serves as an amount
        try:
            result = self.environment.step(native(action, like))
        except Exception as error:
            error.add_note(f"in step({action!r:.300})")
            raise
        if not isinstance(result, tuple | list) or len(result) != 3:
            raise InterfaceError(f"step must return (state, reward, done), and it returned {result!r:.200}")
        state, reward, done = result
        if type(reward) is not float and not isinstance(reward, Real):
            raise InterfaceError(f"the reward must be one number, and step returned {reward!r:.80}")
        if type(done) is not bool and plain(done) not in (0, 1):
            raise InterfaceError(f"done must be True or False, and step returned {done!r:.80}")
        return state, float(reward), bool(done)

    def _listed_action(self) -> Any:
        """An example from the first state. If none there has parts, later ones are taken to be tuples."""
        with suppress(Exception):  # whoever asks for the list will meet the fault, and say where
            listing = self.environment.legal_actions
            listed = listing(*[self.like_state][: len(inspect.signature(listing).parameters)])
            return next(action for action in listed if isinstance(action, list | tuple | dict | np.ndarray))
        return ()

    def _space(self, name: str, seed: int) -> Any:
        space = getattr(self.environment, name, None)
        gymnasium = sys.modules.get("gymnasium")
        if gymnasium is None or not isinstance(space, gymnasium.Space):
            return None
        space.seed(seed)
        return space


def _seed_globals(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed % 2**32)


def _require_call(function: Any, form: str, *arguments: Any) -> None:
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError as error:
        cause = "it is missing" if function is None else error
        raise InterfaceError(f"`{form}` must be callable just so: {cause}") from None
