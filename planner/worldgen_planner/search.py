"""One of the kernels' searches, over a pruned copy of a task."""

from collections.abc import Generator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Literal, TypeAlias

from worldgen_ext.budget import Budget, Paused
from worldgen_ext.greedy import GreedySearch
from worldgen_ext.pairs import excluded_goals, exclusion_work
from worldgen_ext.pruning import prune
from worldgen_ext.task import Task
from worldgen_planner.limits import ENDLESS, overflow

if TYPE_CHECKING:
    from worldgen_ext.astar import AStarSearch

# "greedy" is guided by FF, landmarks and novelty; "ff" is the textbook search, for comparisons.
Algorithm: TypeAlias = Literal["greedy", "ff", "optimal"]

# A search that pauses now and then, and returns a plan or, with a proof, None.
_Turns: TypeAlias = Generator[None, None, list[int] | None]

_TURN = 16_000_000  # the work of A* between pauses, and of the first local search
_PLAIN_WORK = 4_000_000  # a search that needs no more than this does without macros, for a shorter plan
# Looking for goals that exclude each other may take this much work before the search begins.
# Otherwise it waits until it is a small share of the search's work.
_FREE_WORK = 500_000
_SEARCH_TO_EXCLUSIONS = 8


class Search:
    """With `start`, the task is pruned harder, and the search is only for that state."""

    def __init__(self, task: Task, algorithm: Algorithm, start: bytes | None) -> None:
        self._task, self._algorithm = task, algorithm
        self._pruned = prune(task, start, keeps_metric=algorithm == "optimal")
        self._free_work = 0 if start is None else _FREE_WORK
        self._greedy: GreedySearch | None = None
        self.excluded: list[tuple[int, bool]] = []  # atoms, with values that the goal wants and cannot have

    @property
    def evaluations(self) -> int:
        """Of the heuristic, in all runs."""
        return self._kernel.evaluations if self._kernel else 0

    def run(self, packed: bytes, budget: Budget) -> list[int] | None:
        plan = self._plan(self._pruned.project(self._task, packed), budget)
        is_a_proof = plan is None or self._algorithm == "optimal"
        if is_a_proof and (self._task.has_overflowed or (self._kernel and self._kernel.has_overflowed)):
            raise overflow()
        return None if plan is None else [self._pruned.operator_origin(number) for number in plan]

    def _plan(self, state: bytes, budget: Budget) -> list[int] | None:
        turns = self._cheapest(state, budget) if self._algorithm == "optimal" else self._any(state, budget)
        due = budget.work_left - _SEARCH_TO_EXCLUSIONS * (exclusion_work(self._pruned) - self._free_work)
        try:
            while budget.work_left > due:
                next(turns)
            if pair := excluded_goals(self._pruned, state, budget):
                self.excluded = [
                    (self._pruned.atom_origin(literal >> 1), not literal & 1) for literal in pair
                ]
                return None
            while True:
                next(turns)
        except StopIteration as end:
            plan: list[int] | None = end.value
            return plan

    def _cheapest(self, state: bytes, budget: Budget) -> _Turns:
        astar, best = self._astar, None
        astar.bound = ENDLESS
        astar.start(state)
        while True:
            with suppress(Paused):
                if (plan := astar.advance(budget, _TURN)) is None:
                    return best
                best = plan
            yield

    def _any(self, state: bytes, budget: Budget) -> _Turns:
        """No one search suits all tasks. Two take turns, or four where there are variables."""
        greedy = self._greedy = self._greedy or GreedySearch(self._pruned, budget, self._algorithm == "ff")
        number = 0
        while True:
            if self._pruned.variable_count:
                for is_hasty in (False, True):
                    with suppress(Paused):
                        return greedy.attempt(state, budget, number, 0, is_hasty)
                from worldgen_ext.breakout import break_out  # most runs never load it

                if (
                    plan := break_out(self._pruned, state, budget, _TURN << min(number, 30), number)
                ) is not None:
                    return plan
            elif self._algorithm != "ff":
                with suppress(Paused):
                    return greedy.attempt(state, budget, number, 0 if number else _PLAIN_WORK)
            with suppress(Paused):
                return greedy.attempt(state, budget, number, ENDLESS)
            number += 1
            yield

    @property
    def _kernel(self) -> "AStarSearch | GreedySearch | None":
        return self._astar if self._algorithm == "optimal" else self._greedy

    @cached_property
    def _astar(self) -> "AStarSearch":
        from worldgen_ext.astar import AStarSearch  # most runs never load it

        return AStarSearch(self._pruned)
