"""Experiments with numbers: the planner finds the way to a state that answers one of the `questions`.

It goes by the present rules. If one of those is too lax, a step on the way is refused, which teaches as much.
"""

from collections import Counter
from contextlib import suppress

from worldgen.align.experimenter.questions import searches, tests
from worldgen.align.learner import Learner
from worldgen_planner import Atom, Domain, LimitExceeded, Limits, Planner, Problem, Step
from worldgen_planner.model import Action, Effect, Formula

_LIMITS = Limits(ground_size=300_000, work=5_000_000)
_PROBE, _PROBED = "probe", Atom("the question was asked")


class Prober:
    def __init__(self, learner: Learner) -> None:
        self._learner = learner
        self._trials: Counter[tuple[str, object]] = Counter()
        self._out_of_reach: set[tuple[str, Formula]] = set()
        self._basis: Domain | None = None  # the rules by which those were out of reach
        self._settled: dict[
            str, tuple[int, int]
        ] = {}  # the cases that an action had when it had no question left

    def reset(self) -> None:
        """Begins a new episode."""
        self._out_of_reach.clear()
        self._settled.clear()

    def design(self, usable: Domain, problem: Problem) -> tuple[Step, ...] | None:
        """Returns a path by the `usable` actions whose last step is a trial, if any is left."""
        if self._basis is None or usable.actions.keys() != self._basis.actions.keys():
            self.reset()
        self._basis = usable
        for name, table in self._learner.tables.items():
            if not (table.has_numbers and table.terms) or self._settled.get(name) == (
                table.worked,
                table.refused,
            ):
                continue
            rule = self._learner.domain.actions[name]
            for topic, most_trials, conditions in (tests if table.worked else searches)(table, rule):
                for condition in conditions if self._trials[name, topic] < most_trials else ():
                    if (name, condition) not in self._out_of_reach:
                        if path := _path(usable, problem, rule, condition):
                            self._trials[name, topic] += 1
                            return path
                        self._out_of_reach.add((name, condition))
            self._settled[name] = table.worked, table.refused
        return None


def _path(usable: Domain, problem: Problem, rule: Action, condition: Formula) -> tuple[Step, ...] | None:
    probe = Action(f"{_PROBE} {rule.name}", rule.parameters, condition, (Effect(_PROBED),))
    domain = usable._replace(
        actions={**usable.actions, probe.name: probe}, predicates={**usable.predicates, _PROBED.name: ()}
    )
    with suppress(LimitExceeded):
        if plan := Planner(domain, problem._replace(goal=_PROBED), _LIMITS).solve(problem.init):
            return *plan[:-1], Atom(rule.name, plan[-1].args)
    return None
