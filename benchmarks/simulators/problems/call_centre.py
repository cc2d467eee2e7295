"""A queue: how many clerks to have on duty. Its state is a dict, and it draws from the `random` module."""

import random
from math import comb

from gymnasium import spaces

LONGEST, CLERKS = 25, 4
ARRIVALS = [0.25, 0.3, 0.25, 0.12, 0.08]
SERVED = 0.6  # the chance that a busy clerk finishes in one step
STARTS = [{"waiting": 0, "clerks": 0}]


def draws(state, action):
    busy = min(action, state["waiting"])
    for done in range(busy + 1):
        chance = comb(busy, done) * SERVED**done * (1 - SERVED) ** (busy - done)
        for arrivals, share in enumerate(ARRIVALS):
            yield chance * share, (done, arrivals)


def move(state, action, draw):
    done, arrivals = draw
    waiting = state["waiting"] - done + arrivals
    cost = 2 * action + 3 * max(0, action - state["clerks"]) + 0.6 * waiting + 10 * max(0, waiting - LONGEST)
    return {"waiting": min(waiting, LONGEST), "clerks": action}, -cost, False


def actions(state):
    return range(CLERKS + 1)


class Environment:
    horizon = 60
    action_space = spaces.Discrete(CLERKS + 1)

    def reset(self, seed=None):
        random.seed(seed)
        self.state = dict(STARTS[0])
        return dict(self.state)

    def set_state(self, state):
        self.state = dict(state)

    def step(self, action):
        done = sum(random.random() < SERVED for _ in range(min(action, self.state["waiting"])))
        (arrivals,) = random.choices(range(len(ARRIVALS)), ARRIVALS)
        self.state, reward, over = move(self.state, action, (done, arrivals))
        return dict(self.state), reward, over
