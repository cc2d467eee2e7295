import pytest
from simulator import Environment

UP, RIGHT, DOWN, LEFT = range(4)


def step(cell, action):
    env = Environment()
    env.set_state(cell)
    return env.step(action)


@pytest.mark.parametrize(("action", "cell"), [(UP, 5), (RIGHT, 18), (DOWN, 29), (LEFT, 16)])
def test_a_move_goes_one_cell_and_costs_one(action, cell):
    assert step(17, action) == (cell, -1, False)


@pytest.mark.parametrize(("cell", "action"), [(5, UP), (23, RIGHT), (36, DOWN), (12, LEFT)])
def test_the_edges_stop_the_walker(cell, action):
    assert step(cell, action) == (cell, -1, False)


def test_the_way_out_of_the_start_is_up():
    assert step(36, UP) == (24, -1, False)


def test_the_cliff_costs_a_hundred_and_leads_to_the_start():
    assert {step(cell, DOWN) for cell in range(25, 35)} == {(36, -100, False)}


def test_the_goal_ends_the_episode():
    assert step(35, DOWN) == (47, -1, True)
