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


def test_gravity_on_a_horizontal_rod():
    for sign in (-1, 1):
        state, _ = move(sign * math.pi / 2, 0.0, 0.0)
        assert state == close(at(sign * (math.pi / 2 + 0.0375), sign * 0.75))
