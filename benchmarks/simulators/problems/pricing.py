"""Prices 220 seats over 40 days, as buyers grow keener. The day matters, so the states are many."""

import math
from functools import cache

import numpy as np
from gymnasium import spaces

DAYS, PRICES = 40, range(20, 180, 8)
STARTS = [(220, 0)]


@cache
def demand(day, action):
    return 22 * math.exp(-PRICES[action] / (35 + 1.5 * day))


def draws(state, action):
    mean = demand(state[1], action)
    counts = range(int(mean + 6 * math.sqrt(mean)) + 3)
    return [(math.exp(-mean) * mean**count / math.factorial(count), count) for count in counts]


def move(state, action, draw):
    seats, day = state
    sold = min(seats, draw)
    return (seats - sold, day + 1), float(sold * PRICES[action]), day + 1 == DAYS or sold == seats


def actions(state):
    return range(len(PRICES))


class Environment:
    action_space = spaces.Discrete(len(PRICES))

    def reset(self, seed=None):
        self.rng, self.state = np.random.default_rng(seed), STARTS[0]
        return self.state

    def set_state(self, state):
        self.state = tuple(state)

    def step(self, action):
        self.state, reward, done = move(self.state, action, self.rng.poisson(demand(self.state[1], action)))
        return self.state, reward, done
