"""Finds varied states that a ground task can reach, each with a path to it."""

import heapq
import random
from collections import defaultdict
from collections.abc import Callable, Container
from contextlib import suppress

from worldgen.align.cases import indices
from worldgen_planner import GroundTask, LimitExceeded, Limits, Step

_MOST_SUCCESSORS = 12  # of one state by one action
_WALK_LENGTH = 30
_PLANNING = Limits(work=20_000_000)


class Walker:
    """One search from a root state. `paths` holds the states found, and the root is the first."""

    def __init__(
        self,
        task: GroundTask,
        root: bytes,
        step: Callable[[int], Step],
        barred: Container[int],
        rng: random.Random,
    ) -> None:
        """`step` names an operator. No path uses a `barred` one."""
        self.paths: dict[bytes, tuple[Step, ...]] = {root: ()}
        self._task, self._root, self._step, self._barred, self._rng = task, root, step, barred, rng

    def search_by_novelty(self, successors_left: int) -> None:
        """Adds the states in which an atom has a new value, nearest first, and then those with a new pair."""
        novelty, generated = _Novelty(self._root), {self._root}
        queue: list[tuple[int, float, bytes, tuple[Step, ...]]] = [(1, 0, self._root, ())]
        while queue and successors_left > 0:
            _, _, state, path = heapq.heappop(queue)
            self._keep(state, path)
            for operators in self._moves(state):
                for operator in self._rng.sample(operators, min(len(operators), _MOST_SUCCESSORS)):
                    successors_left -= 1
                    successor = self._task.apply(operator, state)
                    if successor not in generated and (rank := novelty.of(successor, state)):
                        order = self._rng.random() + (len(path) if rank == 1 else 0)
                        heapq.heappush(queue, (rank, order, successor, (*path, self._step(operator))))
                    generated.add(successor)
        for rank, _, state, path in queue:
            if rank == 1:
                self._keep(state, path)

    def follow_a_plan(self) -> None:
        """Adds the states on a way to the goal, which often lie deeper than a blind search gets."""
        state = self._root
        with suppress(LimitExceeded):
            for operator in self._task.solve(state, limits=_PLANNING) or ():
                if operator in self._barred or state not in self.paths:
                    break
                state = self._advance(state, operator)

    def walk(self, count: int) -> None:
        """Adds the states of random walks from those found so far. A walk takes each action equally often."""
        for state in self._rng.choices(list(self.paths), k=count):
            for _ in range(_WALK_LENGTH):
                if state not in self.paths or not (moves := self._moves(state)):
                    break
                state = self._advance(state, self._rng.choice(self._rng.choice(moves)))

    def _advance(self, state: bytes, operator: int) -> bytes:
        successor = self._task.apply(operator, state)
        self._keep(successor, (*self.paths[state], self._step(operator)))
        return successor

    def _keep(self, state: bytes, path: tuple[Step, ...]) -> None:
        if not self._ends_the_episode(state) and (
            state not in self.paths or len(path) < len(self.paths[state])
        ):
            self.paths[state] = path

    def _ends_the_episode(self, state: bytes) -> bool:
        return self._task.is_goal(state) and not self._task.is_goal(self._root)

    def _moves(self, state: bytes) -> list[list[int]]:
        """Returns the operators of each action that apply in the state."""
        by_action = defaultdict(list)
        if not self._ends_the_episode(state):
            for operator in self._task.applicable(state):
                if operator not in self._barred:
                    by_action[self._step(operator).name].append(operator)
        return list(by_action.values())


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
