import math

import numpy as np
from gymnasium import spaces

GRAVITY = 10.0
MASS = 1.0
LENGTH = 1.0
DT = 0.05
MAX_SPEED = 8.0
MAX_TORQUE = 2.0


class Environment:
    """A rod on a motorised hinge, to be swung upright and held there.

    State: array [cos(angle), sin(angle), angular speed], with the angle
    measured from upright and the speed in [-8, 8].
    Action: a list of one torque, clipped to [-2, 2].

    The reward is -(angle^2 + 0.1 speed^2 + 0.001 torque^2), using the state
    before the step and the clipped torque. No state ends the episode.
    """

    def __init__(self):
        high = np.array([1.0, 1.0, MAX_SPEED], dtype=np.float32)
        self.observation_space = spaces.Box(-high, high, dtype=np.float32)
        self.action_space = spaces.Box(-MAX_TORQUE, MAX_TORQUE, shape=(1,), dtype=np.float32)
        self.rng = np.random.default_rng()
        self.state = (1.0, 0.0, 0.0)

    def reset(self, seed=None):
        if seed is not None:
            self.rng = np.random.default_rng(seed)
        angle = float(self.rng.uniform(-math.pi, math.pi))
        speed = float(self.rng.uniform(-1.0, 1.0))
        self.state = (math.cos(angle), math.sin(angle), speed)
        return np.array(self.state, dtype=np.float64)

    def set_state(self, state):
        self.state = (float(state[0]), float(state[1]), float(state[2]))

    def step(self, action):
        cos, sin, speed = self.state
        angle = math.atan2(sin, cos)
        torque = float(np.asarray(action, dtype=np.float64).reshape(-1)[0])
        torque = min(max(torque, -MAX_TORQUE), MAX_TORQUE)

        reward = -(angle ** 2 + 0.1 * speed ** 2 + 0.001 * torque ** 2)

        acceleration = (
            3.0 * GRAVITY / (2.0 * LENGTH) * math.sin(angle)
            + 3.0 * torque / (MASS * LENGTH ** 2)
        )
        speed = min(max(speed + acceleration * DT, -MAX_SPEED), MAX_SPEED)
        angle += speed * DT

        self.state = (math.cos(angle), math.sin(angle), speed)
        return np.array(self.state, dtype=np.float64), reward, False
