import math

import numpy as np
from gymnasium import spaces

GRAVITY = 9.8  # fit: 2 to 30
MASS_1 = 1.0  # fit: 0.1 to 10
MASS_2 = 1.0  # fit: 0.1 to 10
LENGTH_1 = 1.0  # fit: 0.2 to 5
CENTRE_1 = 0.5  # fit: 0.1 to 2
CENTRE_2 = 0.5  # fit: 0.1 to 2
INERTIA, SECONDS = 1.0, 0.2
FASTEST_1, FASTEST_2 = 4 * math.pi, 9 * math.pi


def rates(motion, torque):
    """Solves the two equations of motion for the angular accelerations."""
    first, second, speed_1, speed_2 = motion
    coupling = MASS_2 * LENGTH_1 * CENTRE_2
    lower = MASS_2 * CENTRE_2**2 + INERTIA
    mixed = lower + coupling * math.cos(second)
    upper = MASS_1 * CENTRE_1**2 + MASS_2 * LENGTH_1**2 + INERTIA + 2 * mixed - lower
    weight_2 = MASS_2 * CENTRE_2 * GRAVITY * math.sin(first + second)
    weight_1 = (MASS_1 * CENTRE_1 + MASS_2 * LENGTH_1) * GRAVITY * math.sin(first) + weight_2
    force_1 = coupling * math.sin(second) * speed_2 * (speed_2 + 2 * speed_1) - weight_1
    force_2 = torque - coupling * math.sin(second) * speed_1**2 - weight_2
    determinant = upper * lower - mixed**2
    return (
        speed_1,
        speed_2,
        (lower * force_1 - mixed * force_2) / determinant,
        (upper * force_2 - mixed * force_1) / determinant,
    )


class Environment:
    def __init__(self):
        bound = np.array([1, 1, 1, 1, FASTEST_1, FASTEST_2])
        self.observation_space = spaces.Box(-bound, bound, dtype=np.float64)
        self.action_space = spaces.Discrete(3)

    def reset(self, seed=None):
        self.motion = np.random.default_rng(seed).uniform(-0.1, 0.1, 4).tolist()
        return self._state()

    def set_state(self, state):
        cos_1, sin_1, cos_2, sin_2, speed_1, speed_2 = map(float, state)
        self.motion = [math.atan2(sin_1, cos_1), math.atan2(sin_2, cos_2), speed_1, speed_2]

    def step(self, action):
        slopes = [rates(self.motion, action - 1)]
        for share in (0.5, 0.5, 1):  # the classic Runge-Kutta method
            ahead = [x + share * SECONDS * rate for x, rate in zip(self.motion, slopes[-1], strict=True)]
            slopes.append(rates(ahead, action - 1))
        first, second, speed_1, speed_2 = (
            x + SECONDS / 6 * (a + 2 * b + 2 * c + d)
            for x, a, b, c, d in zip(self.motion, *slopes, strict=True)
        )
        speeds = min(max(speed_1, -FASTEST_1), FASTEST_1), min(max(speed_2, -FASTEST_2), FASTEST_2)
        self.motion = [first, second, *speeds]
        done = -math.cos(first) - math.cos(first + second) > 1
        return self._state(), 0.0 if done else -1.0, done

    def _state(self):
        first, second, *speeds = self.motion
        return np.array([math.cos(first), math.sin(first), math.cos(second), math.sin(second), *speeds])
