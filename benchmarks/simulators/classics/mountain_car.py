import math

import numpy as np
from gymnasium import spaces

PUSH, SLOPE = 0.001, 0.0025
LEFT, RIGHT, FLAG, FASTEST = -1.2, 0.6, 0.5, 0.07


class Environment:
    action_space = spaces.Discrete(3)

    def reset(self, seed=None):
        self.state = np.random.default_rng(seed).uniform(-0.6, -0.4), 0.0
        return np.array(self.state)

    def set_state(self, state):
        self.state = tuple(map(float, state))

    def step(self, action):
        place, speed = self.state
        speed = min(FASTEST, max(-FASTEST, speed + (action - 1) * PUSH - SLOPE * math.cos(3 * place)))
        place = min(RIGHT, max(LEFT, place + speed))
        self.state = place, max(speed, 0.0) if place == LEFT else speed
        return np.array(self.state), -1.0, place >= FLAG and speed >= 0
