"""Exercises a simulator for the checks."""

import random
from typing import Any

from .session import model_of
from .simulator import Simulator
from .values import fields, plain, replaced, slack


def describe() -> dict[str, Any]:
    simulator = Simulator()
    names = ("reset", "observation_space", "action_space", "legal_actions", "from_facts", "from_step")
    return {
        "has": [name for name in names if getattr(simulator.environment, name, None) is not None],
        "observation_space": "" if simulator.observation_space is None else str(simulator.observation_space),
        "action_space": "" if simulator.action_space is None else str(simulator.action_space),
    }


def forms() -> dict[str, str]:
    """What a tester needs in order to write a state and an action."""
    simulator = Simulator()
    parts = {
        "Environment's docstring": type(simulator.environment).__doc__,
        "observation_space": simulator.observation_space,
        "action_space": simulator.action_space,
        "reset(0)": repr(simulator.reset(0)) if simulator.can_reset else "there is no reset; use set_state",
    }
    return {name: str(part) for name, part in parts.items() if part is not None}


def sample(cases: list[list[Any]], draws: int, seed: int) -> list[list[Any]]:
    """For each state and action, that many outcomes. One instance serves all, as it does in a search."""
    simulator = Simulator(seed)
    return [[outcome_of(simulator, state, action) for _ in range(draws)] for state, action in cases]


def wander(starts: list[Any], actions: list[Any], episodes: int, steps: int) -> list[list[Any]]:
    """Random play, as rows of state, action, next state, reward and done."""
    rows = []
    for seed in range(episodes):
        simulator, chooser = Simulator(seed), random.Random(seed)
        if simulator.can_reset and (seed % 2 == 0 or not starts):
            state = plain(simulator.reset(seed))
        else:
            simulator.set_state(state := chooser.choice(starts))
        for _ in range(steps):
            space, legal = simulator.action_space, legal_actions(simulator, state)
            if legal == []:
                break
            action = (
                plain(space.sample())
                if legal is None and space is not None
                else chooser.choice(legal or actions)
            )
            next_state, reward, done = _step_from(simulator, state, action)
            rows.append([state, action, state := plain(next_state), reward, done])
            if done:
                break
    return rows


def legal_actions(simulator: Simulator, state: Any) -> list[Any] | None:
    """Returns None if the simulator does not list them."""
    model = model_of(simulator)
    return model.legal_actions(model.pack(state)) if model.has_legal_actions else None


def find_aliasing(cases: list[list[Any]]) -> list[Any] | None:
    """A case in which a step changes a state that the caller still holds."""
    simulator = Simulator()
    for state, action in cases:
        held = simulator.set_state(state)
        for origin in ("was given to set_state", "an earlier step returned"):
            before = repr(plain(held))
            returned, _, done = simulator.step(action)
            if repr(plain(held)) != before:
                return [state, action, origin]
            if done or hasattr(simulator.environment, "legal_actions"):  # the action may not be legal twice
                break
            held = returned
    return None


def find_outsider(space_name: str, values: list[Any], tolerance: float | None = None) -> list[Any]:
    """The first value that the declared space does not hold, even with the tolerance, if there is one."""
    from .spaces import holds  # loads Gymnasium, which a simulator without spaces does not need

    space = getattr(Simulator(), space_name)
    outsiders = [value for value in values if not holds(space, value)]
    if tolerance:
        member = dict(fields(plain(space.sample())))
        outsiders = [value for value in outsiders if not holds(space, _towards(member, value, tolerance))]
    return outsiders[:1]


def _towards(target: dict[str, Any], value: Any, tolerance: float) -> Any:
    """The value, with each float moved as far towards the target's as the tolerance allows."""
    leaves = {
        name: min(max(target[name], leaf - slack(leaf, tolerance)), leaf + slack(leaf, tolerance))
        for name, leaf in fields(value)
        if isinstance(leaf, float) and isinstance(target.get(name), float)
    }
    return replaced(value, leaves)


def follow_domain(moves: list[list[Any]]) -> list[list[Any]]:
    """For each PDDL state, step and next state: the simulator's state, action, result and expected result."""
    simulator = Simulator()
    to_state = getattr(simulator.environment, "from_facts", list)
    to_action = getattr(simulator.environment, "from_step", str)
    rows = []
    for facts, step, next_facts in moves:
        state, action = plain(to_state(facts)), plain(to_action(step))
        rows.append([state, action, outcome_of(simulator, state, action)[0], plain(to_state(next_facts))])
    return rows


def outcome_of(simulator: Simulator, state: Any, action: Any) -> list[Any]:
    simulator.set_state(state)
    next_state, reward, done = _step_from(simulator, state, action)
    return [plain(next_state), reward, done]


def _step_from(simulator: Simulator, state: Any, action: Any) -> tuple[Any, float, bool]:
    try:
        return simulator.step(action)
    except Exception as error:
        error.add_note(f"from the state {state!r:.300}")
        raise
