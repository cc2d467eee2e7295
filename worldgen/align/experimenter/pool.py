"""Finds a varied pool of states that the learned rules can reach, each with a path to it."""

import heapq
import random
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from worldgen.align.cases import indices
from worldgen.align.experimenter.relations import Flags, Relations
from worldgen_planner import Atom, Domain, GroundTask, LimitExceeded, Limits, Problem, State, Step
from worldgen_planner.model import TRUE, Action, Effect

_LIMITS = Limits(ground_size=300_000, work=2_000_000_000)
_MOST_SUCCESSORS = 12  # of one state by one action
_WALK_LENGTH = 40
_PROBE = "probe "  # begins the name of an action that applies just where a derived atom is true
_PROBED = Atom("a probe was made")


class Pool(NamedTuple):
    """State 0 is the present one."""

    start: State
    size: int  # the number of states that was asked for
    relations: Relations
    truth: Flags  # a row for each state, and a column for each atom
    paths: list[tuple[Step, ...]]


class StateSpace:
    """The states that some rules can reach in a problem. It serves until the rules or the objects change."""

    def __init__(self, domain: Domain, problem: Problem) -> None:
        self.domain, self._objects = domain, dict(problem.objects)
        try:
            self._task = _ground(domain, problem, _LIMITS)
        except LimitExceeded:  # too large to plan in, so only the present state is searched
            self._task = _ground(domain._replace(actions={}), problem, Limits())
        task = self._task
        self._step = cache(task.step)
        probes = range(task.operator_count) if domain.axioms else ()
        self._derived = {
            operator: Atom(step.name.removeprefix(_PROBE), step.args)
            for operator in probes
            if (step := self._step(operator)).name.startswith(_PROBE)
        }
        static = sorted(task.static)
        self.atoms = [*task.atoms, *static, *self._derived.values()]
        self._relations = Relations(domain, problem, self.atoms)
        self._static_columns = [self._relations.columns[atom] for atom in static]

    def covers(self, domain: Domain, problem: Problem) -> bool:
        """Says whether this is still the space of the domain and the problem."""
        return domain == self.domain and problem.objects == self._objects and self._task.covers(problem.init)

    def pool(
        self, start: State, size: int, refused: Container[tuple[State, Step]], rng: random.Random
    ) -> Pool:
        """Returns about `size` states. No path begins with a step that was `refused` in the start state."""
        root = self._task.pack(start)
        barred = {op for op in self._task.applicable(root) if (start, self._step(op)) in refused}
        paths: dict[bytes, tuple[Step, ...]] = {root: ()}
        if size > 1:
            self._search_by_novelty(paths, size * 2 // 3, barred, rng)
            self._walk(paths, size, barred, rng)
        truth = np.zeros((len(paths), 1 + len(self.atoms)), dtype=np.bool_)
        truth[:, self._static_columns] = True
        for row, state in zip(truth, paths, strict=True):
            row[1:][self._task.true_atoms(state)] = True
            for operator in self._derived.keys() & self._task.applicable(state) if self._derived else ():
                row[self._relations.columns[self._derived[operator]]] = True
        return Pool(start, size, self._relations, truth, list(paths.values()))

    def _search_by_novelty(
        self, paths: dict[bytes, tuple[Step, ...]], size: int, barred: set[int], rng: random.Random
    ) -> None:
        """Adds the states in which an atom has a new value, nearest first, and then those with a new pair."""
        (root,) = paths
        novelty = _Novelty(root)
        queue: list[tuple[int, float, bytes, tuple[Step, ...]]] = [(1, 0, root, ())]
        generated = {root}
        while queue and len(paths) < size:
            _, _, state, path = heapq.heappop(queue)
            paths[state] = path
            for operators in self._moves(state, barred):
                for operator in rng.sample(operators, min(len(operators), _MOST_SUCCESSORS)):
                    if (successor := self._task.apply(operator, state)) not in generated:
                        generated.add(successor)
                        if rank := novelty.of(successor, state):
                            order = len(path) + rng.random() if rank == 1 else rng.random()
                            heapq.heappush(queue, (rank, order, successor, (*path, self._step(operator))))

    def _walk(
        self, paths: dict[bytes, tuple[Step, ...]], size: int, barred: set[int], rng: random.Random
    ) -> None:
        """Adds the states of random walks from those found so far. A walk takes each action equally often."""
        starts, steps_left = list(paths), 3 * size
        while steps_left > 0 and len(paths) < size:
            state = rng.choice(starts)
            for _ in range(min(_WALK_LENGTH, size // 10)):
                steps_left -= 1
                if not (moves := list(self._moves(state, barred))):
                    break
                operator = rng.choice(rng.choice(moves))
                path, state = (*paths[state], self._step(operator)), self._task.apply(operator, state)
                if state not in paths or len(path) < len(paths[state]):
                    paths[state] = path

    def _moves(self, state: bytes, barred: set[int]) -> Iterator[list[int]]:
        """Yields the applicable operators of each action."""
        by_action = defaultdict(list)
        for operator in self._task.applicable(state):
            if operator not in self._derived and operator not in barred:
                by_action[self._step(operator).name].append(operator)
        yield from by_action.values()


class _Novelty:
    """Remembers the values of atoms, and the pairs of true atoms, that a search has seen."""

    def __init__(self, root: bytes) -> None:
        self._root = int.from_bytes(root, "little")
        self._changed = 0  # the atoms that have differed from the root
        self._true_with: dict[int, int] = {}

    def of(self, state: bytes, parent: bytes) -> int:
        """Returns 1 if an atom has a new value in the state, 2 if a new pair is true, and otherwise 0."""
        true = int.from_bytes(state, "little")
        rank = 0
        for atom in indices(true & ~int.from_bytes(parent, "little")):
            if true & ~self._true_with.get(atom, 0):
                self._true_with[atom] = self._true_with.get(atom, 0) | true
                rank = 2
        if newly_changed := (true ^ self._root) & ~self._changed:
            self._changed |= newly_changed
            rank = 1
        return rank


def _ground(domain: Domain, problem: Problem, limits: Limits) -> GroundTask:
    actions = dict(domain.actions)
    for name in dict.fromkeys(axiom.name for axiom in domain.axioms):
        slots = domain.predicates[name]
        derived = Atom(name, tuple(slot.name for slot in slots))
        actions[_PROBE + name] = Action(_PROBE + name, slots, derived, (Effect(_PROBED),))
    probing = domain._replace(actions=actions, predicates={**domain.predicates, _PROBED.name: ()})
    return GroundTask(probing, problem._replace(goal=TRUE), limits)
