"""Chooses the most informative trial of one action."""

from collections import Counter
from itertools import compress

import numpy as np

from worldgen.align.experimenter.join import Candidates, Join
from worldgen.align.experimenter.pool import Pool
from worldgen.align.experimenter.prior import Prior
from worldgen.align.experimenter.relations import Scores
from worldgen.align.experimenter.suspects import Suspects, suspects_of
from worldgen.align.learner import Learner
from worldgen.align.pruning import is_presumed
from worldgen.align.safe import is_blank
from worldgen_planner import Step
from worldgen_planner.model import Formula

_WIDTH = 1500
_DOUBT = 100  # names can mislead: after this many trials, the trust in them is halved on average
_MOST_ATTEMPTS = 3  # at one trial, which may never be reached, or may leave the suspects as they were
_TRIALS_A_SEARCH = 16
_MOST_SURPRISAL = 10.0  # a less likely trial of an action that has worked is not worth a step


class Inquiry:
    """Keeps an action's suspects up to date, and the steps last found for it."""

    def __init__(self, learner: Learner, name: str, rng: np.random.Generator) -> None:
        self.name, self.table = name, learner.tables[name]
        self.trials = 0
        self._learner, self._rng = learner, rng
        self._suspects: Suspects | None = None
        self._basis: object = None  # what the suspects were worked out from
        self._found: dict[int, Candidates] = {}  # by the number of states in the pool
        self._uses = 0  # of the steps last found
        self._attempts: Counter[frozenset[Formula]] = Counter()

    def trial(self, pool: Pool, prior: Prior) -> tuple[Step, ...] | None:
        """Returns the path to the trial in the pool that teaches the most for its length, if there is one."""
        suspects = self._current_suspects()
        found = self._found.get(len(pool.paths))
        if found is None or found.pool is not pool or (self._uses >= _TRIALS_A_SEARCH and len(found.states)):
            trust = self._rng.random() ** (self.trials / _DOUBT)
            suspects.weigh(prior.odds(self.table, suspects.formulas, trust))
            found = self._search(suspects, pool)
        values = self._values(suspects, found)
        if not np.isfinite(values).any():
            return None
        best = int(values.argmax())
        self.trials += 1
        self._uses += 1
        tested = frozenset(compress(suspects.formulas, found.false[best]))
        self._attempts[tested] += 1
        if self._attempts[tested] >= _MOST_ATTEMPTS:
            suspects.rule_out(found.false[best])
        return found.path(self.name, best)

    def _current_suspects(self) -> Suspects:
        table, rule = self.table, self._learner.domain.actions[self.name]
        basis = table.worked, rule
        if self._suspects is None or basis != self._basis:
            formulas = suspects_of(table, rule)
            if self._suspects is None or formulas != self._suspects.formulas:
                self._suspects = Suspects(table, formulas)
                self._found = {}
                for tested, count in self._attempts.items():
                    if count >= _MOST_ATTEMPTS:
                        self._suspects.rule_out(np.array([one in tested for one in formulas], dtype=np.bool_))
            self._basis = basis
        self._suspects.catch_up()
        return self._suspects

    def _search(self, suspects: Suspects, pool: Pool) -> Candidates:
        found = self._found[len(pool.paths)] = Join(suspects, pool, _WIDTH, self._rng).candidates()
        self._uses = 0
        if self.table.worked and is_blank(self.table.action):
            positive = np.array([is_presumed(one) for one in suspects.formulas], dtype=np.bool_)
            at_hand = found.false[(found.distances == 0) & ~(found.false & positive).any(axis=1)]
            untested = [frozenset(compress(suspects.formulas, false)) for false in at_hand]
            self._learner.note_untested(self.name, untested)
        return found

    def _values(self, suspects: Suspects, found: Candidates) -> Scores:
        """Returns the log of what each trial teaches for each step that it takes."""
        surprisal = suspects.surprisal(found.false)
        if self.table.worked:
            surprisal[surprisal > _MOST_SURPRISAL] = np.inf
            # A trial teaches the most if it is as likely to work as not.
            surprisal = np.abs(np.log(np.maximum(surprisal, 1e-9) / np.log(2)))
        return np.asarray(-surprisal - np.log1p(found.distances))
