"""Looks for a cheaper plan, where the world has action costs or the aim has a metric.

It is a search of its own, after a plan has been found. So a cost that the agent has not seen yet, which
makes a step inapplicable here, never leaves it without a plan.
"""

from contextlib import suppress

from worldgen_planner import Domain, LimitExceeded, Limits, Planner, Problem, Step, validate
from worldgen_planner.arithmetic import amounts_in, entry
from worldgen_planner.model import Metric
from worldgen_planner.numeric import totals_read

_LIMITS = Limits(work=300_000_000)  # about a second


def cheapest_found(
    domain: Domain, problem: Problem, metric: Metric | None, plan: tuple[Step, ...]
) -> tuple[Step, ...]:
    """Returns the plan itself, unless a better one is found within a fixed amount of work."""
    if not plan or not (metric or any(action.cost for action in domain.actions.values())):
        return plan
    priced = problem._replace(metric=metric, minimize_cost=metric is None)
    given = amounts_in(problem.init)
    priced = priced._replace(
        init=problem.init.union(entry(total, 0) for total in totals_read(priced) if total not in given)
    )
    with suppress(LimitExceeded):
        if other := Planner(domain, priced, _LIMITS).solve(priced.init, improve=True):
            old, new = validate(domain, priced, plan), validate(domain, priced, other)
            sign = -1 if metric and metric.direction == "maximize" else 1
            if not old.valid or sign * new.cost < sign * old.cost:
                return other
    return plan
