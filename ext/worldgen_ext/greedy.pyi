from worldgen_ext.budget import Budget
from worldgen_ext.task import Task

class GreedySearch:
    evaluations: int
    has_overflowed: bool
    def __init__(self, task: Task, budget: Budget, ff_only: bool = False) -> None: ...
    def attempt(
        self, packed: bytes, budget: Budget, number: int, plain_work: int, is_hasty: bool = False
    ) -> list[int] | None: ...
