from simulator import Environment


def test_the_passenger_starts_at_any_stand_but_the_destination():
    starts = {Environment().reset(seed) for seed in range(5000)}
    assert starts == {state for state in range(500) if state // 4 % 5 not in (4, state % 4)}


def test_the_spaces_hold_500_states_and_6_actions():
    env = Environment()
    assert (env.observation_space.n, env.action_space.n) == (500, 6)
