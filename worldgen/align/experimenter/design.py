"""Decides which action to try next, where, and when there is nothing left to try."""

import random
from collections import Counter

import numpy as np

from worldgen.align.cases import indices
from worldgen.align.experimenter.inquiry import BURST, Inquiry
from worldgen.align.experimenter.pool import StatePool, StateSpace
from worldgen.align.experimenter.prior import Prior
from worldgen.align.experimenter.probing import Prober
from worldgen.align.learner import Learner
from worldgen.align.safe import is_blank
from worldgen_planner import Problem, State, Step

_HERE, _NEAR, _FAR = 0, 600, 8000  # the efforts that go into pools
_FIRST_ALLOWANCE = 16  # the trials in an episode of an action that has never worked; it doubles with each
_LARGEST_ALLOWANCE = 128
_PATIENCE = 1200  # the trials after which a blank action that has never worked is given up
_PATIENCE_WITH_A_RULE = 100


class Experimenter:
    """Designs trials for a learner, which should have been made with `has_experimenter=True`."""

    def __init__(self, learner: Learner, rng: random.Random) -> None:
        self._learner, self._rng = learner, rng
        generator = np.random.default_rng(rng.getrandbits(64))
        self._inquiries = [Inquiry(learner, name, generator) for name in learner.tables]
        self._prior, self._prober = Prior(learner, ()), Prober(learner)
        self._space: StateSpace | None = None
        self._problem: Problem | None = None
        self._pools: dict[int, StatePool] = {}  # from the present state, by effort
        self._refused: set[tuple[State, Step]] = set()  # though the rules allow them
        self._settled: set[str] = set()  # the actions for which a large pool has held no test
        self._allowance = _FIRST_ALLOWANCE
        self._tries: Counter[str] = Counter()  # in this episode, of the actions that have never worked

    def reset(self) -> None:
        """Begins a new episode."""
        if self._tries:
            self._allowance = min(2 * self._allowance, _LARGEST_ALLOWANCE)
        self._tries, self._problem = Counter(), None
        self._settled.clear()
        self._prober.reset()

    def design(self, problem: Problem) -> tuple[Step, ...] | None:
        """Returns a path from the problem's initial state whose last step is a trial, if any is left.

        Cheap tests of the actions that have worked come first, since each may widen what can be reached. The
        goal only tells where an episode would end, and points the way to states that lie deep.
        """
        self._catch_up(problem)
        assert self._space is not None
        path = self._test(problem, _HERE, _NEAR) or self._prober.design(self._space.domain, problem)
        path = path or self._seek(problem) or self._test(problem, _FAR)
        if path is None:  # a last look, since the agent has moved on from where some actions were settled
            self._settled.clear()
            path = self._test(problem, _FAR)
        return path

    def _test(self, problem: Problem, *efforts: int) -> tuple[Step, ...] | None:
        """Looks in the pools of these efforts for a trial of an action that has worked."""
        for effort in efforts:
            for inquiry in list(self._inquiries):
                if not inquiry.table.worked or inquiry.name in self._settled:
                    continue
                if path := inquiry.test(self._pool(problem, effort), self._prior):
                    return path
                if effort == _FAR:
                    self._settled.add(inquiry.name)
                self._inquiries.remove(inquiry)  # it waits behind those that may have a trial left
                self._inquiries.append(inquiry)
        return None

    def _seek(self, problem: Problem) -> tuple[Step, ...] | None:
        """Looks for the first success of an action that has never worked."""
        for inquiry in sorted(filter(self._may_search, self._inquiries), key=self._turn):
            path = inquiry.follow_up(self._pool(problem, _HERE))
            if path := path or inquiry.seek(self._pool(problem, _FAR), self._prior):
                self._tries[inquiry.name] += 1
                return path
        return None

    def _turn(self, inquiry: Inquiry) -> tuple[int, int, str]:
        """Orders the searches, so that each has a burst of trials in turn, and the least tried begins."""
        tries = self._tries[inquiry.name]
        return tries // BURST, inquiry.trials - tries, inquiry.name

    def _may_search(self, inquiry: Inquiry) -> bool:
        """Says whether the action has never worked, and has trials left in this episode."""
        patience = _PATIENCE if is_blank(inquiry.table.action) else _PATIENCE_WITH_A_RULE
        is_spent = inquiry.trials >= patience or self._tries[inquiry.name] >= self._allowance
        return not inquiry.table.worked and not is_spent

    def _catch_up(self, problem: Problem) -> None:
        """Forgets what no longer fits the rules or the present state."""
        learner, usable = self._learner, {}  # the actions on which a path may rely
        refused: set[tuple[State, Step]] = set()
        for name, table in learner.tables.items():
            action = learner.domain.actions[name]
            if action.effects or action.updates:
                surprises = table.refused & ~table.truth(action.precondition).false
                refused |= {(table.cases[i].state, table.cases[i].step) for i in indices(surprises)}
                if table.worked or not surprises:
                    usable[name] = action
        domain = learner.domain._replace(actions=usable)
        if self._space is None or not self._space.covers(domain, problem):
            self._space, self._pools = StateSpace(domain, problem), {}
            self._prior = Prior(learner, self._space.atoms)
            self._settled.clear()
        if problem != self._problem or refused != self._refused:
            self._problem, self._refused, self._pools = problem, refused, {}

    def _pool(self, problem: Problem, effort: int) -> StatePool:
        assert self._space is not None
        if effort not in self._pools:
            self._pools[effort] = self._space.pool(problem.init, effort, self._refused, self._rng)
        return self._pools[effort]
