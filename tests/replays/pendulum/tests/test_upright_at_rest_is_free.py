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


def test_upright_at_rest_is_free():
    state, reward = move(0.0, 0.0, 0.0)
    assert state == close([1.0, 0.0, 0.0])
    assert reward == close(0.0)
