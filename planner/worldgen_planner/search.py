"""One of the kernels' searches, over a pruned copy of a task."""

from typing import Literal, TypeAlias

from worldgen_ext.budget import Budget
from worldgen_ext.greedy import GreedySearch
from worldgen_ext.pruning import prune
from worldgen_ext.task import Task

# "greedy" is guided by FF, landmarks and novelty; "ff" is the textbook search, for comparisons.
Algorithm: TypeAlias = Literal["greedy", "ff", "optimal"]


class Search:
    def __init__(self, task: Task, algorithm: Algorithm, *, from_initial_state: bool) -> None:
        self._task, self._pruned = task, prune(task, from_initial_state)
        if algorithm == "optimal":
            from worldgen_ext.astar import AStarSearch  # most runs never load it

            self._kernel: AStarSearch | GreedySearch = AStarSearch(self._pruned)
        else:
            self._kernel = GreedySearch(self._pruned, ff_only=algorithm == "ff")

    @property
    def evaluations(self) -> int:
        """Of the heuristic, in the last run."""
        return self._kernel.evaluations

    def run(self, packed: bytes, budget: Budget) -> list[int] | None:
        plan = self._kernel.solve(self._pruned.project(self._task, packed), budget)
        return None if plan is None else [self._pruned.operator_origin(number) for number in plan]
