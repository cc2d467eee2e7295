import numpy as np
import pytest
from simulator import Environment


def step(state, action):
    env = Environment()
    env.set_state(state)
    return env.step(action)


def test_a_state_has_four_parts():
    assert len(Environment().reset(0)) == 4


@pytest.mark.parametrize(("action", "force"), [(0, -10), (1, 10)])
def test_a_step_solves_the_equations_of_motion(action, force):
    _, speed, angle, spin = state = [0.3, -0.7, 0.15, 1.7]
    # Lagrange's equations for a rod of 0.1 kg, whose centre is 0.5 m from its hinge on a cart of 1 kg.
    inertia = [[1.1, 0.05 * np.cos(angle)], [0.05 * np.cos(angle), 0.1 / 3]]
    forces = [force + 0.05 * spin**2 * np.sin(angle), 0.05 * 9.8 * np.sin(angle)]
    speeding, turning = np.linalg.solve(inertia, forces)
    after, reward, done = step(state, action)
    assert after == pytest.approx(np.array(state) + 0.02 * np.array([speed, speeding, spin, turning]))
    assert (reward, done) == (1, False)


@pytest.mark.parametrize(("degrees", "over"), [(11.9, False), (12.1, True), (-11.9, False), (-12.1, True)])
def test_the_pole_may_lean_twelve_degrees(degrees, over):
    assert step([0, 0, np.radians(degrees), 0], 0)[1:] == (1, over)
