"""One of the kernels' searches, over a pruned copy of a task."""

from collections.abc import Iterator
from functools import cached_property
from itertools import count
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

# Looking for goals that exclude each other may take this much work before the search begins, and
# otherwise waits until it is a small share of the search's work.
_FREE_WORK = 2_000_000
_SEARCH_TO_EXCLUSIONS = 8


class Search:
    """With `start`, the task is pruned harder, and the search is only for that state."""

    def __init__(self, task: Task, algorithm: Algorithm, start: bytes | None) -> None:
        self._task, self._algorithm = task, algorithm
        self._pruned = prune(task, start, keeps_metric=algorithm == "optimal")
        self._head_start = 0 if start is None else _FREE_WORK
        self._greedy: GreedySearch | None = None
        self.evaluations = 0  # of the heuristic, in the last run
        self.excluded: list[
            tuple[int, bool]
        ] = []  # atoms with the values that the goal wants and cannot have

    def run(self, packed: bytes, budget: Budget) -> list[int] | None:
        state, work_at_first = self._pruned.project(self._task, packed), budget.work_left
        if self._algorithm == "optimal":
            kernel: AStarSearch | GreedySearch = self._astar
            turns = self._cheapest(state, budget)
        else:
            kernel = self._greedy = self._greedy or GreedySearch(
                self._pruned, budget, self._algorithm == "ff"
            )
            turns = _attempts(kernel, state, budget)
        evaluations, plan = kernel.evaluations, None
        exclusions_due = _SEARCH_TO_EXCLUSIONS * (exclusion_work(self._pruned) - self._head_start)
        while plan is None:
            if work_at_first - budget.work_left >= exclusions_due:
                exclusions_due = ENDLESS
                if pair := excluded_goals(self._pruned, state, budget):
                    self.excluded = [(self._pruned.atom_origin(one >> 1), not one & 1) for one in pair]
                    break
            try:
                plan = next(turns)
            except StopIteration:
                break
        self.evaluations = kernel.evaluations - evaluations
        is_a_proof = plan is None or self._algorithm == "optimal"
        if is_a_proof and (kernel.has_overflowed or self._task.has_overflowed):
            raise overflow()
        return None if plan is None else [self._pruned.operator_origin(number) for number in plan]

    def _cheapest(self, state: bytes, budget: Budget) -> Iterator[list[int] | None]:
        """Yields None now and then, and at last the plan, if there is one."""
        astar, best = self._astar, None
        astar.bound = ENDLESS
        astar.start(state)
        while True:
            try:
                if (plan := astar.advance(budget, _FREE_WORK * _SEARCH_TO_EXCLUSIONS)) is None:
                    break
                best = plan
            except Paused:
                yield None
        yield best

    @cached_property
    def _astar(self) -> "AStarSearch":
        from worldgen_ext.astar import AStarSearch  # most runs never load it

        return AStarSearch(self._pruned)


def _attempts(greedy: GreedySearch, state: bytes, budget: Budget) -> Iterator[list[int] | None]:
    """Yields None after each attempt that stalls, and at last the plan, if there is one."""
    for number in count():
        try:
            plan = greedy.attempt(state, budget, number)
        except Paused:
            yield None
        else:
            yield plan
            return
