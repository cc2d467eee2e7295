"""The kernels against the interpreter, which shares no code with them, on random tasks."""

import heapq
import itertools
import os
import random

import pytest

from random_tasks import ARITIES, FLUENTS, STATICS, distant_task, random_task
from worldgen_planner import GroundTask, Interpreter, Planner, solve, validate
from worldgen_planner.model import Atom

TASKS = int(os.environ.get("WORLDGEN_RANDOM_TASKS", "600"))
BATCHES = [range(start, TASKS, 6) for start in range(6)]
MAX_STATES = 300


def cheapest_cost(interpreter, start):
    """By Dijkstra's algorithm: a cost, None if there is no plan, or "unknown"."""
    order, closed = itertools.count(), set()
    queue = [(0, next(order), start)]
    while queue:
        cost, _, state = heapq.heappop(queue)
        if state in closed:
            continue
        if interpreter.holds(interpreter.problem.goal, state):
            return cost
        closed.add(state)
        if len(closed) > MAX_STATES:
            return "unknown"
        for step in interpreter.applicable(state):
            heapq.heappush(
                queue, (cost + interpreter.cost(step), next(order), interpreter.apply(step, state))
            )
    return None


@pytest.mark.parametrize("seeds", BATCHES)
def test_random_walks_agree(seeds):
    steps = 0
    for seed in seeds:
        domain, problem = random_task(seed)
        task, interpreter, rng = (
            GroundTask(domain, problem),
            Interpreter(domain, problem),
            random.Random(seed),
        )
        packed, state = task.initial, problem.init
        for _ in range(8):
            operators = task.applicable(packed)
            assert task.unpack(packed) == state, seed
            assert task.pack(state) == packed, seed
            assert task.is_goal(packed) == interpreter.holds(problem.goal, state), seed
            assert sorted(map(task.step, operators)) == interpreter.applicable(state), seed
            if not operators:
                break
            operator = rng.choice(operators)
            packed, state = task.apply(operator, packed), interpreter.apply(task.step(operator), state)
            steps += 1
    assert steps > 3 * len(seeds)


@pytest.mark.parametrize("seeds", BATCHES)
def test_searches_agree_with_exhaustive_search(seeds):
    outcomes = set()
    for seed in seeds:
        domain, problem = random_task(seed) if seed % 5 else distant_task(seed)
        expected = cheapest_cost(Interpreter(domain, problem), problem.init)
        for optimal in (False, True):
            solution = solve(domain, problem, optimal=optimal)
            if solution.plan is None:
                assert expected in (None, "unknown"), seed
                assert "goal" in solution.reason
            else:
                assert validate(domain, problem, solution.plan)[:2] == (True, solution.cost), seed
                assert not optimal or expected in (solution.cost, "unknown"), seed
            outcomes.add(None if solution.plan is None else min(len(solution.plan), 3))
    assert outcomes == {None, 0, 1, 2, 3}


@pytest.mark.parametrize("seeds", BATCHES)
def test_planner_answers_for_any_state(seeds):
    for seed in seeds[::3]:
        domain, problem = random_task(seed)
        planner, interpreter, rng = (
            Planner(domain, problem),
            Interpreter(domain, problem),
            random.Random(seed),
        )
        for predicates in (FLUENTS, FLUENTS, FLUENTS + STATICS):
            names = rng.choices(predicates, k=4)
            state = problem.init ^ {Atom(name, tuple(rng.choices("abc", k=ARITIES[name]))) for name in names}
            steps = planner.applicable(state)
            assert steps == interpreter.applicable(state), seed
            for step, cost in zip(
                steps[:2], planner.costs_to_go(state, steps[:2], optimal=True), strict=True
            ):
                assert cheapest_cost(interpreter, interpreter.apply(step, state)) in (cost, "unknown"), seed
            if (plan := planner.solve(state)) is None:
                assert cheapest_cost(interpreter, state) in (None, "unknown"), seed
            else:
                assert validate(domain, problem._replace(init=state), plan).valid, seed
