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


def test_speed_just_under_the_limit():
    for sign in (-1, 1):
        state, _ = move(0.0, sign * 7.8, sign * 1.0)
        assert state == close(at(sign * 7.95 * 0.05, sign * 7.95))
