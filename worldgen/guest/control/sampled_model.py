"""Sampled outcomes as arrays, so that a backup over all of them is a few calls of numpy."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .model import State
from .survey import Outcome

_DEAD_END = [Outcome(None, 0.0, {}, 0.0)]
_HASTE = 1 - 1e-6  # of two ways to the same reward, take the shorter


class SampledModel:
    """A *pair* is an expanded state with one of its actions, and an *edge* leads from a pair to a state."""

    def __init__(self, expanded: Mapping[State, Sequence[Outcome]], discount: float) -> None:
        self.discount, self.expanded = discount * _HASTE, len(expanded)
        self.index = {state: number for number, state in enumerate(expanded)}  # the frontier comes last
        rows = [outcomes or _DEAD_END for outcomes in expanded.values()]
        pairs = [outcome for outcomes in rows for outcome in outcomes]
        self.first_pair = np.cumsum([0, *map(len, rows)])
        self.rewards = np.array([outcome.reward for outcome in pairs])
        self.final_rewards = np.array([outcome.final_reward for outcome in pairs])
        self.edge_pairs = np.repeat(np.arange(len(pairs)), [len(outcome.chances) for outcome in pairs])
        self.edge_chances = np.array([chance for outcome in pairs for chance in outcome.chances.values()])
        targets = [self.index.setdefault(state, len(self.index)) for one in pairs for state in one.chances]
        self.edge_targets = np.array(targets, dtype=int)

    def expected(self, values: Any) -> Any:
        """Takes a value for each state, and returns each pair's mean over what follows it."""
        return np.bincount(self.edge_pairs, self.edge_chances * values[self.edge_targets], len(self.rewards))

    def best(self, worths: Any) -> Any:
        """Takes a value for each pair, and returns the highest of each expanded state."""
        return np.maximum.reduceat(worths, self.first_pair[:-1])
