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


def test_torque_is_clipped():
    for sign in (-1, 1):
        state, reward = move(0.0, 0.0, sign * 5.0)
        assert state == close(at(sign * 0.015, sign * 0.3))
        assert reward == close(-0.004)
