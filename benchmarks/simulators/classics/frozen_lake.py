import numpy as np
from gymnasium import spaces

SIDE, HOLES, GOAL = 4, {5, 7, 11, 12}, 15
MOVES = [(0, -1), (1, 0), (0, 1), (-1, 0)]


class Environment:
    """A move goes ahead or to either side, with a third of the chance each."""

    action_space = spaces.Discrete(4)
    rng = np.random.default_rng()

    def reset(self, seed=None):
        self.rng, self.cell = np.random.default_rng(seed), 0
        return self.cell

    def set_state(self, state):
        self.cell = int(state)

    def step(self, action):
        down, right = MOVES[(action + int(self.rng.integers(-1, 2))) % 4]
        row, column = divmod(self.cell, SIDE)
        self.cell = SIDE * min(SIDE - 1, max(0, row + down)) + min(SIDE - 1, max(0, column + right))
        return self.cell, float(self.cell == GOAL), self.cell == GOAL or self.cell in HOLES
