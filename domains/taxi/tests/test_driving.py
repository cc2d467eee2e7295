from itertools import product

from simulator import Environment

MAP = ["|R: | : :G|", "| : | : : |", "| : : : : |", "| | : | : |", "|Y| : |B: |"]
STANDS = {(0, 0): 0, (0, 4): 1, (4, 0): 2, (4, 3): 3}
SOUTH, NORTH, EAST, WEST, PICK_UP, DROP_OFF = range(6)
ABOARD = 4
CELLS = list(product(range(5), repeat=2))


def state(row, column, passenger=0, destination=1):
    return ((row * 5 + column) * 5 + passenger) * 4 + destination


def step(env, before, action):
    env.set_state(before)
    return env.step(action)


def test_the_taxi_drives_by_the_map():
    env = Environment()
    for row, column in CELLS:
        ends = {
            SOUTH: (min(row + 1, 4), column),
            NORTH: (max(row - 1, 0), column),
            EAST: (row, column + (MAP[row][2 * column + 2] == ":")),
            WEST: (row, column - (MAP[row][2 * column] == ":")),
        }
        for action, end in ends.items():
            assert step(env, state(row, column), action) == (state(*end), -1, False)


def test_the_passenger_boards_only_where_they_wait():
    env = Environment()
    for cell, passenger in product(CELLS, range(5)):
        before = state(*cell, passenger, 2 if passenger == 1 else 1)
        aboard = before + 4 * (ABOARD - passenger)
        expected = (aboard, -1, False) if STANDS.get(cell) == passenger else (before, -10, False)
        assert step(env, before, PICK_UP) == expected


def test_the_passenger_alights_only_at_a_stand():
    env = Environment()
    for cell in CELLS:
        before, stand = state(*cell, ABOARD), STANDS.get(cell)
        if stand is None:
            assert step(env, before, DROP_OFF) == (before, -10, False)
        else:
            assert step(env, before, DROP_OFF) == (state(*cell, stand), 20 if stand == 1 else -1, stand == 1)
        assert step(env, state(*cell), DROP_OFF) == (state(*cell), -10, False)
