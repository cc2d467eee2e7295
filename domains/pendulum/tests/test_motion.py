from math import cos, sin

import pytest
from simulator import Environment


def step(angle, speed, torque):
    env = Environment()
    env.set_state([cos(angle), sin(angle), speed])
    return env.step([torque])


def test_gravity_and_torque_change_the_speed_before_the_angle_moves():
    speed = 1.5 + (15 * sin(0.7) + 3 * 1.2) * 0.05
    angle = 0.7 + speed * 0.05
    assert step(0.7, 1.5, 1.2)[0] == pytest.approx([cos(angle), sin(angle), speed])


def test_the_cost_is_of_the_state_before_the_step():
    assert step(-2.5, 3, 1.5)[1:] == (pytest.approx(-(6.25 + 0.9 + 0.00225)), False)


@pytest.mark.parametrize("side", [-1, 1])
def test_the_speed_is_clipped(side):
    assert step(0, 7.9 * side, 2 * side)[0][2] == 8 * side
