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


def test_torque_inside_the_limit():
    for torque in (-2.0, -1.9, 1.9, 2.0):
        state, reward = move(0.0, 0.0, torque)
        assert state == close(at(0.0075 * torque, 0.15 * torque))
        assert reward == close(-0.001 * torque ** 2)
