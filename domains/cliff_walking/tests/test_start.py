from simulator import Environment


def test_the_walker_starts_at_the_bottom_left():
    assert Environment().reset(0) == 36


def test_the_spaces_hold_48_cells_and_4_moves():
    env = Environment()
    assert (env.observation_space.n, env.action_space.n) == (48, 4)
