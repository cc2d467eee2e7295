from worldgen_ext.budget import Budget
from worldgen_ext.task import Task

def break_out(task: Task, packed: bytes, budget: Budget, work: int, seed: int) -> list[int] | None: ...
