import numpy as np
import pytest
from simulator import Environment


def test_the_first_state_is_within_five_hundredths_of_rest():
    starts = np.array([Environment().reset(seed) for seed in range(300)])
    assert starts.min() == pytest.approx(-0.05, abs=0.001)
    assert starts.max() == pytest.approx(0.05, abs=0.001)


@pytest.mark.parametrize(("position", "over"), [(2.39, False), (2.41, True), (-2.39, False), (-2.41, True)])
def test_the_track_ends(position, over):
    env = Environment()
    env.set_state([position, 0, 0, 0])
    assert env.step(0)[2] == over


def test_there_are_two_actions():
    assert Environment().action_space.n == 2
