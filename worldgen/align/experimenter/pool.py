"""A pool of states that the learned rules can reach, in the form that a join can search."""

import random
from collections import defaultdict
from collections.abc import Container, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from worldgen.align.experimenter.reach import Walker
from worldgen.align.experimenter.relations import AtomIndex, Flags
from worldgen_planner import Atom, Domain, GroundTask, LimitExceeded, Limits, Problem, State, Step
from worldgen_planner.arithmetic import amounts_in
from worldgen_planner.model import EQUALS, TRUE, Action, Effect
from worldgen_planner.numeric import first_amounts

_LIMITS = Limits(ground_size=300_000, work=2_000_000_000)
_EFFORT_A_WALK = 800
_PROBE = "probe "  # begins the name of an action that applies just where a derived atom is true
_PROBED = Atom("a probe was made")


class StatePool(NamedTuple):
    """States, each with the path that leads to it. State 0 is `start`, the present one."""

    start: State
    effort: int  # that went into finding the states
    counts: Mapping[str, float]  # how many atoms of each predicate are true in a state, on average
    relations: AtomIndex
    truth: Flags  # a row for each state, and a column for each atom
    paths: list[tuple[Step, ...]]


class StateSpace:
    """The states that some rules can reach in a problem. It serves until the rules or the objects change."""

    def __init__(self, domain: Domain, problem: Problem) -> None:
        self.domain = domain
        self._basis = domain, dict(problem.objects), problem.goal, problem.values
        try:
            self._task = _ground(domain, problem, _LIMITS)
        except LimitExceeded:  # too large to plan in, so only the present state is searched
            self._task = _ground(domain._replace(actions={}), problem._replace(goal=TRUE), Limits())
        task = self._task
        self._step = cache(task.step)
        probes = range(task.operator_count) if domain.axioms else ()
        self._derived = {
            operator: Atom(step.name.removeprefix(_PROBE), step.args)
            for operator in probes
            if (step := self._step(operator)).name.startswith(_PROBE)
        }
        static = sorted(atom for atom in task.static if atom.name != EQUALS)
        self.atoms = [*task.atoms, *static, *self._derived.values()]
        self._relations = AtomIndex(domain, problem, self.atoms)
        self._static_columns = [self._relations.columns[atom] for atom in static]

    def covers(self, domain: Domain, problem: Problem) -> bool:
        """Says whether this is still the space of the domain and the problem."""
        return (domain, problem.objects, problem.goal, problem.values) == self._basis and self._task.covers(
            problem.init
        )

    def pool(
        self, start: State, effort: int, refused: Container[tuple[State, Step]], rng: random.Random
    ) -> StatePool:
        """Returns the states found by making about `effort` successors, and by a plan and walks to match.

        No path has a step that was `refused` in the start state.
        """
        task, root = self._task, self._task.pack(start)
        facts = frozenset(atom for atom in start if atom.name != EQUALS)
        barred = {operator for operator in task.applicable(root) if (facts, self._step(operator)) in refused}
        reach = Walker(task, root, self._step, barred | self._derived.keys(), rng)
        reach.search_by_novelty(effort)
        if walks := effort // _EFFORT_A_WALK:
            reach.follow_a_plan()
            reach.walk(walks)
        truth = np.zeros((len(reach.paths), 1 + len(self.atoms)), dtype=np.bool_)
        truth[:, self._static_columns] = True
        for row, state in zip(truth, reach.paths, strict=True):
            row[1:][task.true_atoms(state)] = True
            if self._derived:
                for probe in self._derived.keys() & task.applicable(state):
                    row[self._relations.columns[self._derived[probe]]] = True
        counts: dict[str, float] = defaultdict(float)
        for atom, share in zip(self.atoms, truth[:, 1:].mean(axis=0).tolist(), strict=True):
            counts[atom.name] += share
        relations = self._relations
        if fixed := first_amounts(task.problem):
            relations = relations.with_numbers(
                lambda: [{**fixed, **amounts_in(task.unpack(state))} for state in reach.paths]
            )
        return StatePool(start, effort, counts, relations, truth, list(reach.paths.values()))


def _ground(domain: Domain, problem: Problem, limits: Limits) -> GroundTask:
    """Grounds the task with a probe for each derived predicate, since a state does not list those atoms."""
    actions = dict(domain.actions)
    for name in dict.fromkeys(axiom.name for axiom in domain.axioms):
        slots = domain.predicates[name]
        derived = Atom(name, tuple(slot.name for slot in slots))
        actions[_PROBE + name] = Action(_PROBE + name, slots, derived, (Effect(_PROBED),))
    probing = domain._replace(actions=actions, predicates={**domain.predicates, _PROBED.name: ()})
    return GroundTask(probing, problem, limits)
