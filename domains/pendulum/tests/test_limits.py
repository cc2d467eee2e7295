import numpy as np
import pytest
from simulator import Environment


def test_the_first_state_has_any_angle_and_a_speed_up_to_one():
    starts = np.array([Environment().reset(seed) for seed in range(1000)])
    assert starts.min(axis=0) == pytest.approx([-1, -1, -1], abs=0.02)
    assert starts.max(axis=0) == pytest.approx([1, 1, 1], abs=0.02)


@pytest.mark.parametrize("side", [-1, 1])
def test_the_torque_is_clipped(side):
    env = Environment()
    env.set_state([1.0, 0.0, 0.0])
    assert env.step([5.0 * side])[0][2] == pytest.approx(0.3 * side)
