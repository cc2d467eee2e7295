"""The tasks that the benchmarks of learning act in, and the one planner that judges what was learned."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from worldgen_planner import Domain, LimitExceeded, Limits, read_domain, read_problem, solve, validate

SHIPPED = Path(__file__).parents[2] / "domains"

_LIMITS = Limits(work=4_000_000_000)


class Task(NamedTuple):
    domain: Path
    problem: Path

    def size(self) -> tuple[int, int]:
        """Returns the numbers of objects and of initial facts."""
        domain = read_domain(self.domain).value
        problem = read_problem(self.problem, domain).value
        return len(domain.constants) + len(problem.objects), len(problem.init)


def ipc_tasks(folder: Path, only: Sequence[str] | None) -> dict[str, list[Task]]:
    """Returns the tasks of each domain that the folder's suite.json lists, smallest first."""
    tasks: dict[str, list[Task]] = {}
    for entry in json.loads((folder / "suite.json").read_text()):
        name = Path(entry["domain"]).parts[0]
        if not only or name.startswith(tuple(only)):
            tasks.setdefault(name, []).append(Task(folder / entry["domain"], folder / entry["problem"]))
    return {name: sorted(listed, key=Task.size) for name, listed in sorted(tasks.items())}


def verdict(domain: Domain, task: Task) -> str:
    """Plans in `domain`, and returns "valid" or "invalid" by the task's own, or "no plan" or "gave up"."""
    truth = read_domain(task.domain).value
    problem = read_problem(task.problem, truth).value
    domain = domain._replace(constants={**domain.constants, **truth.constants})  # a peer may leave them out
    try:
        plan = solve(domain, problem._replace(minimize_cost=False), limits=_LIMITS).plan
    except LimitExceeded:
        return "gave up"
    if plan is None:
        return "no plan"
    return "valid" if validate(truth, problem, plan).valid else "invalid"
