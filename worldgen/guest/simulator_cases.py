"""Chooses the states and actions on which a simulator is compared with its mutants."""

import ast
import random
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from .probes import legal_actions, outcome_of
from .simulator import Simulator
from .values import fields, plain, replaced

Case = tuple[Any, Any]  # a state and an action

_SEEDS = 100
_MOST_ACTIONS = 32  # that are all tried in each state
_WALK = 200


def choose_cases(starts: list[Any], actions: list[Any], most: int, is_random: bool) -> list[Case]:
    """Returns all that play can reach, if that is at most `most`. Else some of it, and unusual states.

    `starts` and `actions` are recorded ones. They stand in for `reset` and `action_space`.
    """
    simulator, chooser = Simulator(), random.Random(0)
    space = simulator.action_space
    if simulator.can_reset:
        starts = [*(plain(simulator.reset(seed)) for seed in range(_SEEDS)), *starts]
    actions = _distinct(actions if space is None else [plain(space.sample()) for _ in range(500)])
    actions = actions or _distinct([one for state in starts for one in legal_actions(simulator, state) or ()])
    if not starts or not actions:
        return []
    can_list = simulator.can_reset and not is_random and len(actions) <= _MOST_ACTIONS
    if can_list and (cases := _everything(simulator, _distinct(starts), actions, most)):
        return cases
    if hasattr(space, "low"):  # what happens beyond the bounds is a rule too
        actions += [plain(space.sample() * 3) for _ in range(len(actions) // 10)]
    played = _played(simulator, starts, actions, most // 2, chooser)
    unusual = _unusual_states(simulator, [state for state, _ in played], most // 2, chooser)
    return _distinct([*played, *((state, chooser.choice(actions)) for state in unusual)])


def _everything(simulator: Simulator, states: list[Any], actions: list[Any], most: int) -> list[Case]:
    seen, cases = set(map(repr, states)), []
    for state in states:
        if len(states) * len(actions) > most:
            return []
        legal = legal_actions(simulator, state)
        for action in actions if legal is None else legal:
            cases.append((state, action))
            after, _, done = outcome_of(simulator, state, action)
            if not done and repr(after) not in seen:
                seen.add(repr(after))
                states.append(after)
    return cases


def _played(
    simulator: Simulator, starts: list[Any], actions: list[Any], count: int, chooser: random.Random
) -> list[Case]:
    """Random walks. Some keep to one action for long, which leads further than dithering does."""
    cases: list[Case] = []
    while len(cases) < count:
        state, action, loyalty = (
            chooser.choice(starts),
            chooser.choice(actions),
            chooser.choice((0, 0.7, 0.95)),
        )
        for _ in range(min(_WALK, count - len(cases))):
            action = action if chooser.random() < loyalty else chooser.choice(actions)
            if (legal := legal_actions(simulator, state)) and action not in legal:
                action = chooser.choice(legal)
            cases.append((state, action))
            with suppress(Exception):  # it may refuse an action beyond the bounds
                state, _, done = outcome_of(simulator, state, action)
                if done:
                    break
    return cases


def _unusual_states(
    simulator: Simulator, usual: list[Any], count: int, chooser: random.Random
) -> Iterator[Any]:
    """States of play with a number or two set at or near a constant of the program, where rules change."""
    constants, space = _constants(), simulator.observation_space
    leaves = [leaf for state in usual for leaf in fields(state)]
    signed = {
        name for name, value in leaves if space is not None or (type(value) in (int, float) and value < 0)
    }

    def varied(name: str, value: Any) -> Any:
        if type(value) not in (int, float):
            return value
        near = chooser.choice(constants) * (chooser.choice((1, -1)) if name in signed else 1)
        if isinstance(value, int):
            return max(int(near) + chooser.choice((-2, -1, 0, 0, 1)), -sys.maxsize if name in signed else 0)
        return near * chooser.choice((0.9, 0.99, 1.0, 1.01, 1.1))

    made = 0
    for _ in range(count * 10):
        state = chooser.choice(usual)
        own = dict(fields(state))
        chosen = chooser.choices(list(own), k=chooser.choice((1, 1, 2)))
        state = replaced(state, {name: varied(name, own[name]) for name in own if name in chosen})
        if made < count and (space is None or _holds(space, state)):
            made += 1
            yield state


def _constants() -> list[float]:
    """The sizes of the numbers that the program writes out, or names at its top level."""
    nodes = ast.walk(ast.parse(Path("simulator.py").read_bytes()))
    values: list[Any] = [node.value for node in nodes if isinstance(node, ast.Constant)]
    values += vars(sys.modules["simulator"]).values()
    return sorted({0, *(abs(item) for item in values if type(item) in (int, float) and abs(item) < 1e15)})


def _holds(space: Any, state: Any) -> bool:
    from .spaces import holds  # loads Gymnasium, which a simulator without spaces does not need

    return holds(space, state)


def _distinct(items: list[Any]) -> list[Any]:
    return list({repr(item): item for item in items}.values())
