import math

import pytest
from simulator import Environment


def at(angle, speed):
    return [math.cos(angle), math.sin(angle), speed]


def move(angle, speed, torque):
    env = Environment()
    env.set_state(at(angle, speed))
    state, reward, done = env.step([torque])
    assert not done
    return [float(x) for x in state], float(reward)


def close(x):
    return pytest.approx(x, rel=1e-5, abs=1e-5)


def test_first_states():
    env = Environment()
    states = [list(env.reset(seed)) for seed in range(500)]
    angles = [math.atan2(s[1], s[0]) for s in states]
    speeds = [s[2] for s in states]
    assert all(s[0] ** 2 + s[1] ** 2 == close(1.0) for s in states)
    assert min(angles) < -2.9 and max(angles) > 2.9
    assert -1 <= min(speeds) < -0.9 and 0.9 < max(speeds) <= 1
