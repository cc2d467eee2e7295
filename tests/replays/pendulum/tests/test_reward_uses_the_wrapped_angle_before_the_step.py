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


def test_reward_uses_the_wrapped_angle_before_the_step():
    for angle in (math.pi - 0.1, math.pi + 0.1):
        _, reward = move(angle, 8.0, 2.0)
        assert reward == close(-((math.pi - 0.1) ** 2 + 6.4 + 0.004))
