"""One-line simulators with parameters, and records of them."""

import random

from worldgen.world.transitions import SimulatorTransition

_TEMPLATE = """import math
import random

{declarations}


class Environment:
    def set_state(self, state):
        self.state = state

    def step(self, a):
        x = self.state
        self.state, reward, done = {outcome}
        return self.state, reward, done
"""


def simulator(declarations, outcome):
    """`outcome` is what `step` returns, in terms of the state `x` and the action `a`."""
    return _TEMPLATE.format(declarations=declarations, outcome=outcome)


def records(step, count=200, state=lambda chooser: chooser.uniform(-2, 2), seed=0):
    """`step` is the truth: a function of the state, the action and a generator."""
    chooser = random.Random(seed)
    cases = [(state(chooser), chooser.choice((-1, 0, 1))) for _ in range(count)]
    return [SimulatorTransition.of(x, a, *step(x, a, chooser)) for x, a in cases]


def measured(transitions, measure):
    """The records of a simulator whose state is one number, with both states put through `measure`."""
    return [
        item.model_copy(update={"state": measure(item.state), "next_state": measure(item.next_state)})
        for item in transitions
    ]
