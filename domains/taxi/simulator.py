import random

from gymnasium import spaces

SIZE = 5
STANDS = [(0, 0), (0, 4), (4, 0), (4, 3)]
ABOARD = 4
MOVES = [(1, 0), (-1, 0), (0, 1), (0, -1)]
PICK_UP = 4
WALL_TO_THE_RIGHT = {(0, 1), (1, 1), (3, 0), (4, 0), (3, 2), (4, 2)}


class Environment:
    def __init__(self):
        self.observation_space = spaces.Discrete(500)
        self.action_space = spaces.Discrete(6)

    def reset(self, seed=None):
        chooser = random.Random(seed)
        self.cell = chooser.randrange(SIZE), chooser.randrange(SIZE)
        self.passenger, self.destination = chooser.sample(range(len(STANDS)), 2)
        return self._state()

    def set_state(self, state):
        rest, self.destination = divmod(int(state), 4)
        cell, self.passenger = divmod(rest, 5)
        self.cell = divmod(cell, SIZE)

    def step(self, action):
        reward, done = -1.0, False
        if action < PICK_UP:
            self._drive(*MOVES[action])
        elif action == PICK_UP:
            if self.passenger != ABOARD and self.cell == STANDS[self.passenger]:
                self.passenger = ABOARD
            else:
                reward = -10.0
        elif self.passenger == ABOARD and self.cell in STANDS:
            self.passenger = STANDS.index(self.cell)
            if self.passenger == self.destination:
                reward, done = 20.0, True
        else:
            reward = -10.0
        return self._state(), reward, done

    def _drive(self, down, right):
        row, column = self.cell[0] + down, self.cell[1] + right
        walled = right and (row, min(column, self.cell[1])) in WALL_TO_THE_RIGHT
        if 0 <= row < SIZE and 0 <= column < SIZE and not walled:
            self.cell = row, column

    def _state(self):
        row, column = self.cell
        return ((row * SIZE + column) * 5 + self.passenger) * 4 + self.destination
