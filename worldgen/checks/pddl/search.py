"""Bounded looks into the states that a problem can reach: by the planner, by random walks, or all of them."""

import random
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from worldgen_planner import GroundTask, LimitExceeded, Limits, solve
from worldgen_planner.model import TRUE, Domain, Number, Problem, Step

MEGABYTES = 1024
SEARCH_WORK = 1_000_000_000  # of one search: a few seconds on an idle core
WALKS, WALK_LENGTH = 20, 500
MAX_TRANSITIONS = 50_000
SHOWN_STEPS = 500


class Reach(NamedTuple):
    verdict: Literal["reached", "unreachable", "unknown"]
    plan: Sequence[Step] = ()
    least_cost: Number | None = None  # None unless the plan is known to be a cheapest one
    reason: str = ""  # why there is no plan, or why the search gave up
    is_out_of_time: bool = False  # or out of work: a longer search might tell

    def shown_plan(self) -> list[str]:
        """A plan that counts up to a threshold can be of any length."""
        hidden = len(self.plan) - SHOWN_STEPS
        return [*map(str, self.plan[:SHOWN_STEPS]), *[f"... and {hidden} more"] * (hidden > 0)]


def search_limits(seconds: float | None, share: float = 1) -> Limits:
    """Returns this share of one search's limit, which counts work unless the user gave seconds."""
    if seconds is None:
        return Limits(megabytes=MEGABYTES, work=int(SEARCH_WORK * share))
    return Limits(seconds * share, MEGABYTES)


def reach_goal(
    domain: Domain, problem: Problem, seconds: float | None, *, cheapest: bool = False, share: float = 1
) -> Reach:
    """Where a search runs out, a cruder one may still find a plan: A*, greedy search, random walks."""
    limits, unknown = search_limits(seconds, share), Reach("unknown")
    for optimal in (True, False) if cheapest else (False,):
        try:
            solution = solve(domain, problem, optimal=optimal, limits=limits)
        except LimitExceeded as error:
            unknown = Reach("unknown", reason=str(error), is_out_of_time=error.limit in ("time", "work"))
            continue
        if solution.plan is None:
            return Reach("unreachable", reason=solution.reason)
        return unknown._replace(
            verdict="reached", plan=solution.plan, least_cost=solution.cost if optimal else None
        )
    with suppress(LimitExceeded):
        if (plan := random_walk(GroundTask(domain, problem, limits))) is not None:
            return unknown._replace(verdict="reached", plan=plan)
    return unknown


def random_walk(task: GroundTask) -> list[Step] | None:
    """A walk that stumbles on the goal, without its loops. It finds cheats that mislead a heuristic."""
    chance = random.Random(0)
    for _ in range(WALKS):
        state = task.initial
        path: dict[bytes, int] = {}  # from each state, the operator that was last taken
        for _ in range(WALK_LENGTH):
            if task.is_goal(state):
                plan, at = [], task.initial
                while at != state:
                    plan.append(task.step(path[at]))
                    at = task.apply(path[at], at)
                return plan
            if not (operators := task.applicable(state)):
                break
            path[state] = chance.choice(operators)
            state = task.apply(path[state], state)
    return None


def usable_actions(domain: Domain, problem: Problem, wanted: set[str], seconds: float | None) -> set[str]:
    """Those of the wanted actions that may become applicable. Any other is sure not to."""
    try:
        task = GroundTask(domain, problem._replace(goal=TRUE, metric=None), search_limits(seconds))
    except LimitExceeded:
        return wanted
    names: dict[int, str] = {}
    found: set[str] = set()
    states, seen, work = [task.initial], {task.initial}, 0
    for state in states:
        for operator in task.applicable(state):
            if operator not in names:
                names[operator] = task.step(operator).name
                found.add(names[operator])
            if wanted <= found:
                return wanted
            if (work := work + 1) > MAX_TRANSITIONS:  # too many states: go by what ignores deletes
                return wanted & {task.step(each).name for each in range(task.operator_count)}
            if (successor := task.apply(operator, state)) not in seen:
                seen.add(successor)
                states.append(successor)
    return wanted & found
