"""Three machines wear out, and a visit to repair any of them has a fixed cost. Actions are MultiBinary."""

from itertools import product
from math import prod

import numpy as np
from gymnasium import spaces

BROKEN = 5
OUTPUT = [10, 9.5, 8.5, 7, 4, 0]
WEAR = [0.6, 0.35, 0.05]  # by 0, 1 or 3 levels
STARTS = [[0, 0, 0]]


def draws(state, action):
    return [(prod(WEAR[one] for one in draw), draw) for draw in product(range(3), repeat=3)]


def move(state, action, draw):
    wear, reward = [], -12.0 * any(action)
    for level, is_repaired, drawn in zip(state, action, draw, strict=True):
        reward += -(25 if level == BROKEN else 5) if is_repaired else OUTPUT[level]
        wear.append(0 if is_repaired else min(BROKEN, level + (0, 1, 3)[drawn]))
    return wear, reward, False


def actions(state):
    return product(range(2), repeat=3)


class Environment:
    horizon, discount = 50, 0.97
    action_space = spaces.MultiBinary(3)

    def reset(self, seed=None):
        self.rng, self.state = np.random.default_rng(seed), STARTS[0]
        return list(self.state)

    def set_state(self, state):
        self.state = list(state)

    def step(self, action):
        draw = [(chance > WEAR[0]) + (chance > 1 - WEAR[2]) for chance in self.rng.random(3).tolist()]
        self.state, reward, done = move(self.state, action.tolist(), draw)
        return list(self.state), reward, done
