"""Solves one problem."""

import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from worldgen_ext.budget import Budget
from worldgen_planner.ground_task import GroundTask
from worldgen_planner.interpreter import Interpreter
from worldgen_planner.limits import DEFAULT_LIMITS, Limits, within
from worldgen_planner.model import Domain, Number, Problem, Step
from worldgen_planner.numeric import has_numbers
from worldgen_planner.search import Algorithm


class Statistics(NamedTuple):
    operators: int
    evaluations: int
    grounding_seconds: float
    search_seconds: float


class Solution(NamedTuple):
    plan: tuple[Step, ...] | None  # None when it is proved that there is no plan
    cost: Number  # or the value of the metric
    reason: str  # why there is no plan
    statistics: Statistics


def solve(
    domain: Domain, problem: Problem, *, optimal: bool = False, limits: Limits = DEFAULT_LIMITS
) -> Solution:
    """Finds a plan, the cheapest if `optimal`, or proves that none exists. Raises LimitExceeded."""
    with within(limits) as budget:
        return next(_solutions(domain, problem, "optimal" if optimal else "greedy", limits, budget))


def improve(domain: Domain, problem: Problem, *, limits: Limits = DEFAULT_LIMITS) -> Iterator[Solution]:
    """Yields what `solve` gives, and then ever better plans.

    It ends when it is proved that the last is the best, and otherwise by raising LimitExceeded.
    """
    with within(limits) as budget:
        yield from _solutions(domain, problem, "greedy", limits, budget)


def _solutions(
    domain: Domain, problem: Problem, algorithm: Algorithm, limits: Limits, budget: Budget
) -> Iterator[Solution]:
    began = time.process_time()
    task = GroundTask(domain, problem, limits)
    search = task.search_once(algorithm)
    ground = time.process_time()

    def statistics() -> Statistics:
        return Statistics(
            task.operator_count, search.evaluations, ground - began, time.process_time() - ground
        )

    first = search.run(task.initial, budget)
    if first is None:
        from worldgen_planner.explanation import why_unsolvable

        figures = statistics()
        yield Solution(None, 0, why_unsolvable(task, search.excluded), figures)
        return
    best = Solution(*_priced(task, first), "", statistics())
    yield best
    sign = -1 if problem.metric and problem.metric.direction == "maximize" else 1
    for operators in task.cheaper_plans(task.initial, first, budget):
        plan, cost = _priced(task, operators)
        if sign * cost < sign * best.cost:
            best = Solution(plan, cost, "", statistics())
            yield best


def _priced(task: GroundTask, operators: list[int]) -> tuple[tuple[Step, ...], Number]:
    """Names a plan's steps, and gives its cost or the value of the metric after it."""
    interpreter, metric = Interpreter(task.domain, task.problem), task.problem.metric
    steps = {operator: task.step(operator) for operator in set(operators)}
    plan = tuple(steps[operator] for operator in operators)
    if has_numbers(task.domain, task.problem):
        last = task.final_state(task.initial, operators)
        if metric:
            return plan, interpreter.value(metric.expression, task.unpack(last))
    return plan, plan_cost(interpreter, plan)


def plan_cost(interpreter: Interpreter, plan: Sequence[Step]) -> Number:
    return sum(interpreter.cost(step) or 0 for step in plan)
