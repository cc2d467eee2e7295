from worldgen_ext.bounded import BoundedSearch
from worldgen_ext.budget import Budget
from worldgen_ext.task import Task

class WeightedSearch(BoundedSearch):
    def __init__(self, task: Task, budget: Budget) -> None: ...
    def start(
        self, packed: bytes, prefix: list[int], weight: float, step_cost: float, noise: float, seed: int
    ) -> None: ...
