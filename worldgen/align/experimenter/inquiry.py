"""Chooses the next trial of one action."""

from collections import Counter
from itertools import compress

import numpy as np

from worldgen.align.experimenter.join import Candidates, Join
from worldgen.align.experimenter.pool import StatePool
from worldgen.align.experimenter.prior import Prior
from worldgen.align.experimenter.relations import Floats
from worldgen.align.experimenter.suspects import Suspects, suspects_of
from worldgen.align.learner import Learner
from worldgen.align.pruning import is_presumed
from worldgen.align.safe import is_blank
from worldgen_planner import State, Step
from worldgen_planner.model import Formula, conjuncts

BURST = 16  # the trials that one search of a large pool serves for

_PATIENCE_WITH_NAMES = 100  # after this many trials, the trust in them is halved on average
_MOST_ATTEMPTS = 4  # at one trial, which may never be reached, or may leave the suspects as they were
_MOST_SURPRISAL = 10.0  # a less likely trial of an action that has worked is not worth a step
_SLACK = 1.5  # how much worse than the trial that led here a further trial in the same state may be


class Inquiry:
    """Keeps an action's suspects up to date, and the steps that were last found for it."""

    def __init__(self, learner: Learner, name: str, rng: np.random.Generator) -> None:
        self.name, self.table = name, learner.tables[name]
        self.trials = 0
        self._learner, self._rng = learner, rng
        self._suspects: Suspects | None = None
        self._basis = 0, self.table.action  # the successes and the rule from which the suspects come
        self._found: dict[int, Candidates] = {}  # by the effort of the pool
        self._attempts: Counter[frozenset[Formula]] = Counter()
        self._worked = self._trials_then = 0  # the actions that had worked at the last search, and since when
        self._burst_left = 0
        self._origin: State = frozenset()  # where the last search for a first success set out from
        self._bar = -np.inf  # the value of the last trial that it gave

    def test(self, pool: StatePool, prior: Prior) -> tuple[Step, ...] | None:
        """For an action that has worked, returns the path to the trial that teaches the most a step."""
        suspects = self._current_suspects()
        found = self._found.get(pool.effort)
        if found is None or found.pool is not pool:
            suspects.weigh(prior.odds(self.table, suspects.formulas))
            found = self._found[pool.effort] = Join(suspects, pool, self._rng).candidates()
            self._note_untested(suspects, found)
        surprisal = suspects.surprisal(found.false)
        surprisal[surprisal > _MOST_SURPRISAL] = np.inf
        # A trial teaches the most if it is as likely to work as not.
        imbalance = np.abs(np.log(np.maximum(surprisal, 1e-9) / np.log(2)))
        return self._take_best(suspects, found, -imbalance - np.log1p(found.distances))

    def seek(self, pool: StatePool, prior: Prior) -> tuple[Step, ...] | None:
        """For an action that has never worked, returns the path to the trial that is likeliest to."""
        suspects = self._current_suspects()
        found = self._found.get(pool.effort)
        if found is None or found.pool is not pool or not self._burst_left:
            suspects.weigh(prior.odds(self.table, suspects.formulas, self._doubt(prior)))
            found = self._found[pool.effort] = Join(suspects, pool, self._rng).candidates()
            self._burst_left, self._origin = BURST, pool.start
        values = -suspects.surprisal(found.false) - np.log1p(found.distances)
        self._bar = values.max(initial=-np.inf)
        return self._take_best(suspects, found, values)

    def follow_up(self, present: StatePool) -> tuple[Step, ...] | None:
        """Returns another good trial in the state to which `seek` has led, to save a walk and a search."""
        suspects = self._current_suspects()
        if not (self._burst_left and self._found) or present.start == self._origin:
            return None
        found = self._found.get(present.effort)
        if found is None or found.pool is not present:
            found = self._found[present.effort] = Join(suspects, present, self._rng).candidates()
        values = -suspects.surprisal(found.false)
        return self._take_best(suspects, found, np.where(values > self._bar - _SLACK, values, -np.inf))

    def _doubt(self, prior: Prior) -> float:
        """Draws how far, from 0 to 1, the next search should doubt the names. Names can mislead.

        The doubt tends to grow with each refusal, until another action works and gives the names new meaning.
        """
        if prior.worked != self._worked:
            self._worked, self._trials_then = prior.worked, self.trials
        weariness = min((self.trials - self._trials_then) / _PATIENCE_WITH_NAMES, 2)
        return float(1 - self._rng.random() ** weariness)

    def _take_best(self, suspects: Suspects, found: Candidates, values: Floats) -> tuple[Step, ...] | None:
        if not np.isfinite(values).any():
            return None
        best = int(values.argmax())
        self.trials += 1
        self._burst_left = max(self._burst_left - 1, 0)
        tested = frozenset(compress(suspects.formulas, found.false[best]))
        if not self.table.worked:  # trials that break a given rule in the same way count as one
            tested = tested.intersection(conjuncts(self.table.action.precondition)) or tested
        self._attempts[tested] += 1
        if self._attempts[tested] >= _MOST_ATTEMPTS:
            suspects.give_up(tested)
        return found.path(self.name, best)

    def _current_suspects(self) -> Suspects:
        table, rule = self.table, self._learner.domain.actions[self.name]
        if self._suspects is None or (table.worked, rule) != self._basis:
            if table.worked and not self._basis[0]:
                self._attempts.clear()
            self._basis, formulas = (table.worked, rule), suspects_of(table, rule)
            if self._suspects is None or formulas != self._suspects.formulas:
                self._suspects, self._found = Suspects(table, formulas), {}
                for tested, count in self._attempts.items():
                    if count >= _MOST_ATTEMPTS:
                        self._suspects.give_up(tested)
        self._suspects.catch_up()
        return self._suspects

    def _note_untested(self, suspects: Suspects, found: Candidates) -> None:
        """Tells the learner of the negative conditions that could be tested here, so that it keeps them."""
        if is_blank(self.table.action):
            presumed = np.array([is_presumed(one) for one in suspects.formulas], dtype=np.bool_)
            at_hand = found.false[(found.distances == 0) & ~(found.false & presumed).any(axis=1)]
            untested = [frozenset(compress(suspects.formulas, false)) for false in at_hand]
            self._learner.note_untested(self.name, untested)
