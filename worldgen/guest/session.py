"""One simulator that stays alive between calls, to be stepped from outside."""

import random
from numbers import Real
from typing import Any

import numpy as np

from . import InterfaceError
from .control.actions import ActionSpace
from .control.model import Model, require_finite, where
from .simulator import Simulator
from .values import plain
from .watchdog import watchdog

_LONG_EPISODE, _USUAL_EPISODE = 1000, 200

_simulator: Simulator
_state: Any


def model_of(simulator: Simulator) -> Model:
    model = Model(simulator.environment, simulator.reseed, simulator.like_state, simulator.like_action)
    model.global_generators = (random, np.random)
    return model


def action_space(simulator: Simulator) -> list[Any] | None:
    """Returns None if it has only `legal_actions`."""
    if simulator.action_space is None:
        if not hasattr(simulator.environment, "legal_actions"):
            raise InterfaceError("there are no actions to choose from; add action_space or legal_actions()")
        return None
    from .spaces import describe_space  # loads Gymnasium, which a simulator without spaces does not need

    return describe_space(simulator.action_space)


def allows(model: Model, space: list[Any] | None, state: Any, action: Any) -> bool:
    if model.has_legal_actions:
        return action in model.legal_actions(model.pack(state))
    from .spaces import build_space, holds

    return holds(build_space(space), action)


def declared_spaces() -> list[Any]:
    from .spaces import describe_space

    simulator = Simulator()
    declared = simulator.observation_space, simulator.action_space
    return [None if space is None else describe_space(space) for space in declared]


@watchdog()
def terms() -> dict[str, Any]:
    """Returns what an agent has to know. Without a `horizon`, it depends on whether random play ends."""
    environment = Simulator().environment
    horizon, discount = getattr(environment, "horizon", None), getattr(environment, "discount", 1.0)
    if not (horizon is None or (isinstance(horizon, int) and horizon > 0)):
        raise InterfaceError(
            f"horizon must be a whole number of steps, at least 1, and it is {horizon!r:.80}"
        )
    if not (isinstance(discount, Real) and 0 < float(discount) <= 1):
        raise InterfaceError(f"discount must be above 0 and at most 1, and it is {discount!r:.80}")
    _, first_action, has_ended = _play_at_random(0, horizon or _LONG_EPISODE)
    return {
        "horizon": horizon or (_LONG_EPISODE if has_ended else _USUAL_EPISODE),
        "discount": float(discount),
        "about": type(environment).__doc__ or "",
        "actions": str(_simulator.action_space or "those that are legal"),
        "some_action": first_action,
    }


def reset(seed: int, state: Any) -> Any:
    """Starts from the state, if one is given. Returns None if there is no way to start."""
    global _simulator, _state
    _simulator = Simulator(seed)
    if state is not None:
        _simulator.set_state(state)
    elif _simulator.can_reset:
        state = plain(_simulator.reset(seed))
    _state = state
    return state


def step(action: Any) -> list[Any]:
    global _state
    state, reward, done = _simulator.step(action)
    _state = plain(state)
    return [_state, reward, done]


@watchdog()
def play(action: Any) -> list[Any] | None:
    """Returns None for an action that is not allowed. A state with no legal action ends the episode."""
    model = model_of(_simulator)
    return _checked_step(model, action) if allows(model, action_space(_simulator), _state, action) else None


@watchdog()
def random_rewards(seed: int, steps: int) -> list[float]:
    return _play_at_random(seed, steps)[0]


def _play_at_random(seed: int, steps: int) -> tuple[list[float], Any, bool]:
    """Returns the rewards, the first action, and whether the episode ended by itself."""
    if reset(seed, None) is None:
        raise InterfaceError("there is no first state to play from; add `reset(seed)`")
    model, description = model_of(_simulator), action_space(_simulator)
    space = ActionSpace(description) if description and not model.has_legal_actions else None
    chooser = np.random.default_rng([seed, 1])  # not the stream that the simulator draws from
    rewards, actions, done = list[float](), list[Any](), False
    while not done and len(rewards) < steps:
        options = [space.sample(chooser)] if space else model.legal_actions(model.pack(_state))
        if not options:
            raise InterfaceError(f"legal_actions lists nothing in the first state, {_state!r:.300}")
        actions.append(options[chooser.integers(len(options))])
        _, reward, done = _checked_step(model, actions[-1])
        rewards.append(reward)
    return rewards, actions[0], done


def _checked_step(model: Model, action: Any) -> list[Any]:
    before = _state
    try:
        state, reward, done = step(action)
        require_finite(reward, "a reward")
        require_finite(state, "a state")
    except BaseException as error:
        error.add_note(where(before, action))
        raise
    return [state, reward, done or (model.has_legal_actions and not model.legal_actions(model.pack(state)))]
