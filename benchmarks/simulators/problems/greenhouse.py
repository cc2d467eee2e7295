"""A heater warms the pipes, and the pipes the air, in changing weather. States and actions are continuous."""

import numpy as np
from gymnasium import spaces

DRIFT = np.array([[0.9, 0.3], [0.0, 0.7]])  # of the air and the pipes, as degrees above the wanted
HEATER = np.array([[0.0], [1.0]])
WEATHER, FUEL = 0.5, 0.5  # the deviation of the air's noise; the cost of the heater's square
START, HOURS = (-4.0, 0.0), 30


def optimum():
    """By Riccati's recursion. It ignores the heater's bounds, so it is an upper bound on the return."""
    ahead, noise = np.zeros((2, 2)), 0.0
    for _ in range(HOURS):
        after = ahead + np.diag([1.0, 0.0])
        noise += after[0, 0] * WEATHER**2
        gain = HEATER.T @ after @ DRIFT / (FUEL + HEATER.T @ after @ HEATER)
        ahead = DRIFT.T @ after @ (DRIFT - HEATER @ gain)
    return -(np.array(START) @ ahead @ START + noise)


class Environment:
    horizon = HOURS
    action_space = spaces.Box(-3.0, 3.0, (1,), np.float64)

    def reset(self, seed=None):
        self.rng, self.state = np.random.default_rng(seed), START
        return self.state

    def set_state(self, state):
        self.state = tuple(state)

    def step(self, action):
        (air, pipes), heat = self.state, float(action[0])
        air = 0.9 * air + 0.3 * pipes + WEATHER * self.rng.standard_normal()
        self.state = air, 0.7 * pipes + heat
        return self.state, -(air**2) - FUEL * heat**2, False
