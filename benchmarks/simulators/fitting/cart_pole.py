import math

import numpy as np
from gymnasium import spaces

GRAVITY = 9.8  # fit: 2 to 30
CART_MASS = 1.0  # fit: 0.1 to 10
POLE_MASS = 0.1  # fit: 0.01 to 2
HALF_LENGTH = 0.5  # fit: 0.1 to 3
FORCE, SECONDS = 10.0, 0.02
FARTHEST, STEEPEST = 2.4, math.radians(12)


class Environment:
    def __init__(self):
        self.observation_space = spaces.Box(-np.inf, np.inf, (4,), np.float64)
        self.action_space = spaces.Discrete(2)

    def reset(self, seed=None):
        self.set_state(np.random.default_rng(seed).uniform(-0.05, 0.05, 4))
        return np.array(self.state)

    def set_state(self, state):
        self.state = tuple(map(float, state))

    def step(self, action):
        position, speed, angle, spin = self.state
        sine, cosine = math.sin(angle), math.cos(angle)
        mass = CART_MASS + POLE_MASS
        push = ((FORCE if action == 1 else -FORCE) + POLE_MASS * HALF_LENGTH * spin**2 * sine) / mass
        turning = (GRAVITY * sine - cosine * push) / (HALF_LENGTH * (4 / 3 - POLE_MASS * cosine**2 / mass))
        speeding = push - POLE_MASS * HALF_LENGTH * turning * cosine / mass
        position, angle = position + SECONDS * speed, angle + SECONDS * spin
        self.state = position, speed + SECONDS * speeding, angle, spin + SECONDS * turning
        return np.array(self.state), 1.0, abs(position) > FARTHEST or abs(angle) > STEEPEST
