"""Small tasks of numeric domains, and the states that walks in the interpreter get to."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from worldgen_planner import (
    Domain,
    Interpreter,
    LimitExceeded,
    Limits,
    Problem,
    State,
    Step,
    read_problem,
    solve,
)
from worldgen_planner.arithmetic import amounts_in, entry

PLAN_WORK = 200_000_000
WALK_LENGTH = 40
REPEAT = 0.5  # the chance of taking a step again, which drives a number to its threshold


def small_tasks(folder: Path) -> Iterator[tuple[str, Path, list[Path]]]:
    """Yields the name, domain and first two problems of each folder with domain.pddl and pfile1.pddl."""
    for domain in sorted(folder.glob("*/domain.pddl")):
        yield domain.parent.name, domain, sorted(domain.parent.glob("pfile[12].pddl"))


def read_without_metric(path: Path, domain: Domain) -> Problem:
    """The totals that only a metric reads are no part of a transition."""
    problem = read_problem(path, domain).value
    totals = {
        entry(*item) for item in amounts_in(problem.init).items() if item[0].name not in domain.functions
    }
    return problem._replace(init=problem.init - totals, metric=None, minimize_cost=False)


def first_plan(domain: Domain, problem: Problem) -> Sequence[Step]:
    """Returns no steps if no plan comes quickly."""
    try:
        return solve(domain, problem, limits=Limits(work=PLAN_WORK)).plan or ()
    except LimitExceeded:
        return ()


def interpreted_states(
    domain: Domain, problem: Problem, count: int, chance: random.Random, plan: Sequence[Step] = ()
) -> list[State]:
    """From random walks, each of which sets out from a state along the plan or of an earlier walk."""
    interpreter, along = Interpreter(domain, problem), [problem.init]
    for step in plan:
        along.append(interpreter.apply(step, along[-1]))
    states = dict.fromkeys(along)
    for _ in range(max(1, 3 * count // WALK_LENGTH)):
        state, step = chance.choice(chance.choice([along, list(states)])), None
        for _ in range(WALK_LENGTH):
            if not (steps := interpreter.applicable(state)):
                break
            if step not in steps or chance.random() > REPEAT:
                name = chance.choice(sorted({one.name for one in steps}))
                step = chance.choice([one for one in steps if one.name == name])
            states[state := interpreter.apply(step, state)] = None
    return chance.sample(list(states), min(count, len(states)))
