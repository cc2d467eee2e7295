"""Fetch a key across ice, and then leave by the door. Only the door pays, and waiting is discounted."""

import numpy as np

MAP = [
    "S....#....",
    ".o.o.#.o..",
    ".....#...K",
    "..o..o..o.",
    "..........",
    "###.o.####",
    "..........",
    ".o..o...o.",
    "...o..o...",
    "D.........",
]
MOVES = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
SLIPS = {0: 0.8, 1: 0.1, -1: 0.1}  # by quarter turns
STARTS = [(0, 0, False)]


def is_free(row, column):
    return 0 <= row < len(MAP) and 0 <= column < len(MAP) and MAP[row][column] != "#"


def draws(state, action):
    return [(chance, turn) for turn, chance in SLIPS.items()]


def move(state, action, draw):
    row, column, has_key = state
    down, right = [*MOVES.values()][([*MOVES].index(action) + draw) % 4]
    if is_free(row + down, column + right):
        row, column = row + down, column + right
    cell = MAP[row][column]
    has_left = has_key and cell == "D"
    return (row, column, has_key or cell == "K"), 100.0 * has_left, has_left or cell == "o"


def actions(state):
    return [name for name, (down, right) in MOVES.items() if is_free(state[0] + down, state[1] + right)]


class Environment:
    horizon, discount = 80, 0.99

    def reset(self, seed=None):
        self.rng, self.state = np.random.default_rng(seed), STARTS[0]
        return self.state

    def set_state(self, state):
        self.state = tuple(state)

    def legal_actions(self):
        return actions(self.state)

    def step(self, action):
        luck = self.rng.random()
        self.state, reward, done = move(self.state, action, (luck > 0.8) - 2 * (luck > 0.9))
        return self.state, reward, done
