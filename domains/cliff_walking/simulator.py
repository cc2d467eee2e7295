from gymnasium import spaces

ROWS, COLUMNS = 4, 12
START, GOAL = 36, 47
MOVES = [(-1, 0), (0, 1), (1, 0), (0, -1)]


class Environment:
    def __init__(self):
        self.observation_space = spaces.Discrete(ROWS * COLUMNS)
        self.action_space = spaces.Discrete(len(MOVES))

    def reset(self, seed=None):
        self.cell = START
        return self.cell

    def set_state(self, state):
        self.cell = int(state)

    def step(self, action):
        row, column = divmod(self.cell, COLUMNS)
        down, right = MOVES[action]
        row = min(max(row + down, 0), ROWS - 1)
        column = min(max(column + right, 0), COLUMNS - 1)
        self.cell = row * COLUMNS + column
        if START < self.cell < GOAL:
            self.cell = START
            return self.cell, -100.0, False
        return self.cell, -1.0, self.cell == GOAL
