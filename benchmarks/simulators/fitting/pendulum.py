import math

import numpy as np
from gymnasium import spaces

GRAVITY = 10.0  # fit: 2 to 30
MASS = 1.0  # fit: 0.1 to 10
LENGTH = 1.0  # fit: 0.1 to 10
SECONDS = 0.05
STRONGEST, FASTEST = 2.0, 8.0


class Environment:
    def __init__(self):
        bound = np.array([1.0, 1.0, FASTEST])
        self.observation_space = spaces.Box(-bound, bound, dtype=np.float64)
        self.action_space = spaces.Box(-STRONGEST, STRONGEST, (1,), np.float64)

    def reset(self, seed=None):
        chooser = np.random.default_rng(seed)
        self.angle, self.speed = chooser.uniform(-math.pi, math.pi), chooser.uniform(-1, 1)
        return self._state()

    def set_state(self, state):
        self.angle, self.speed = math.atan2(state[1], state[0]), float(state[2])

    def step(self, action):
        torque = min(max(float(action[0]), -STRONGEST), STRONGEST)
        cost = math.remainder(self.angle, math.tau) ** 2 + 0.1 * self.speed**2 + 0.001 * torque**2
        turning = 1.5 * GRAVITY / LENGTH * math.sin(self.angle) + 3 * torque / (MASS * LENGTH**2)
        self.speed += turning * SECONDS
        self.speed = min(max(self.speed, -FASTEST), FASTEST)
        self.angle += self.speed * SECONDS
        return self._state(), -cost, False

    def _state(self):
        return np.array([math.cos(self.angle), math.sin(self.angle), self.speed])
