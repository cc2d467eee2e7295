"""Solves one problem."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from worldgen_planner.ground_task import GroundTask
from worldgen_planner.interpreter import Interpreter
from worldgen_planner.limits import DEFAULT_LIMITS, Limits, within
from worldgen_planner.model import Domain, Number, Problem, Step


class Statistics(NamedTuple):
    operators: int
    evaluations: int
    grounding_seconds: float
    search_seconds: float


class Solution(NamedTuple):
    plan: tuple[Step, ...] | None  # None when it is proved that there is no plan
    cost: Number
    reason: str  # why there is no plan
    statistics: Statistics


def solve(
    domain: Domain, problem: Problem, *, optimal: bool = False, limits: Limits = DEFAULT_LIMITS
) -> Solution:
    """Finds a plan, the cheapest if `optimal`, or proves that none exists. Raises LimitExceeded."""
    with within(limits) as budget:
        began = time.process_time()
        task = GroundTask(domain, problem, limits)
        search = task.search_once("optimal" if optimal else "greedy")
        ground = time.process_time()
        operators = search.run(task.initial, budget)
    statistics = Statistics(
        task.operator_count, search.evaluations, ground - began, time.process_time() - ground
    )
    if operators is None:
        from worldgen_planner.explanation import why_unsolvable

        return Solution(None, 0, why_unsolvable(task), statistics)
    plan = tuple(map(task.step, operators))
    return Solution(plan, plan_cost(Interpreter(domain, problem), plan), "", statistics)


def plan_cost(interpreter: Interpreter, plan: Sequence[Step]) -> Number:
    return sum(interpreter.cost(step) or 0 for step in plan)
