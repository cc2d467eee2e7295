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


def test_speed_is_clipped_before_the_angle_moves():
    for sign in (-1, 1):
        state, _ = move(sign * 1.5, sign * 7.9, sign * 2.0)
        assert state == close(at(sign * 1.9, sign * 8.0))
