"""The kernels against the interpreter, on random tasks with numbers."""

import math
import os
import random
from collections import Counter, deque

import pytest

from random_numbers import numeric_task
from random_tasks import distant_task
from worldgen_planner import GroundTask, Interpreter, LimitExceeded, Limits, Planner, improve, solve, validate
from worldgen_planner.arithmetic import SCALE, amounts_in
from worldgen_planner.model import all_of
from worldgen_planner.numeric import full_goal

TASKS = int(os.environ.get("WORLDGEN_RANDOM_TASKS", "600"))
BATCHES = [range(start, TASKS, 4) for start in range(4)]
MAX_STATES = 100
LIMITS = Limits(work=3_000_000)


def reachable_costs(interpreter):
    """The least cost of each reachable state, or None if there are too many."""
    costs, queue = {interpreter.problem.init: 0}, deque([interpreter.problem.init])
    while queue:
        state = queue.popleft()
        for step in interpreter.applicable(state):
            after, cost = interpreter.apply(step, state), costs[state] + interpreter.cost(step)
            if cost < costs.get(after, math.inf):
                costs[after] = cost
                queue.append(after)
        if len(costs) > MAX_STATES:
            return None
    return costs


def best_cost(interpreter, costs):
    problem = interpreter.problem
    ends = [state for state in costs if interpreter.holds(all_of(*full_goal(problem)), state)]
    if not problem.metric:
        return min((costs[state] for state in ends), default=None)
    choose = min if problem.metric.direction == "minimize" else max
    return choose((interpreter.value(problem.metric.expression, state) for state in ends), default=None)


@pytest.mark.parametrize("seeds", BATCHES)
def test_random_walks_agree_and_stay_within_the_bounds(seeds):
    changes = 0
    for seed in seeds:
        domain, problem = numeric_task(seed)
        task, interpreter = GroundTask(domain, problem), Interpreter(domain, problem)
        packed, state, rng, intervals = task.initial, problem.init, random.Random(seed), task.intervals()
        for _ in range(8):
            amounts = amounts_in(state)
            if any(abs(amount) > 1000 * SCALE for amount in amounts.values()):
                break  # an overflow may be near, where the kernels only give up
            operators = task.applicable(packed)
            assert task.unpack(packed) == state, seed
            assert task.pack(state) == packed, seed
            assert task.is_goal(packed) == interpreter.holds(all_of(*full_goal(problem)), state), seed
            assert sorted(map(task.step, operators)) == interpreter.applicable(state), seed
            for term, amount in amounts.items():
                assert intervals[term][0] <= amount / SCALE <= intervals[term][1], seed
            if not operators:
                break
            operator = rng.choice(operators)
            packed, state = task.apply(operator, packed), interpreter.apply(task.step(operator), state)
            changes += amounts_in(state) != amounts
    assert changes > len(seeds)


@pytest.mark.parametrize("seeds", BATCHES)
def test_searches_agree_with_exhaustive_search(seeds):
    seen = Counter()
    for seed in seeds:
        domain, problem = numeric_task(seed)
        interpreter = Interpreter(domain, problem)
        costs = reachable_costs(interpreter)
        for kind in ("first", "optimal", "improved"):
            try:
                if kind == "improved":
                    *_, solution = improve(domain, problem, limits=LIMITS)
                else:
                    solution = solve(domain, problem, optimal=kind == "optimal", limits=LIMITS)
            except LimitExceeded as error:
                assert costs is None or "overflows" in str(error) or kind == "improved", seed
                continue
            if solution.plan is not None:
                assert validate(domain, problem, solution.plan)[:2] == (True, solution.cost), seed
            if costs is not None:
                expected = best_cost(interpreter, costs)
                assert (solution.plan is None) == (expected is None), seed
                assert kind == "first" or expected in (None, solution.cost), seed
                seen[kind, None if solution.plan is None else min(len(solution.plan), 2)] += 1
    assert len(seen) == 12


@pytest.mark.parametrize("seeds", BATCHES)
def test_the_planner_answers_for_the_state_of_another_problem(seeds):
    for seed in seeds[::3]:
        domain, problem = numeric_task(seed)
        planner, interpreter = Planner(domain, problem), Interpreter(domain, problem)
        for other in (seed + 1, seed + 2):
            numbers = {atom for atom in numeric_task(other)[1].init if atom.name == "="}
            state = frozenset({atom for atom in problem.init if atom.name != "="} | numbers)
            assert planner.applicable(state) == interpreter.applicable(state), seed


@pytest.mark.parametrize("seeds", BATCHES)
def test_improving_a_classical_plan_ends_at_the_optimum(seeds):
    for seed in seeds[::4]:
        domain, problem = distant_task(seed)
        solutions = list(improve(domain, problem))
        costs = [solution.cost for solution in solutions]
        assert costs == sorted(set(costs), reverse=True), seed
        assert costs[-1] == solve(domain, problem, optimal=True).cost, seed
        assert all(validate(domain, problem, one.plan)[:2] == (True, one.cost) for one in solutions), seed
