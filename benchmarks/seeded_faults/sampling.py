"""Two ways to record transitions from the true domain. Each is drawn once, before any fault."""

import random
from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle, islice

from truth import Visited, only

from worldgen.checks.pddl import Transition
from worldgen.checks.pddl.fragments import whole_state
from worldgen_planner import Interpreter, why_refused
from worldgen_planner.arithmetic import Undefined
from worldgen_planner.model import (
    Action,
    Atom,
    Comparison,
    Domain,
    Not,
    Operation,
    Problem,
    State,
    Step,
    all_of,
    bind,
    conjuncts,
)
from worldgen_planner.numeric import has_numbers


def blind(domain: Domain, visited: Visited, count: int, chance: random.Random) -> list[Transition]:
    """As a random player records them: in turn an allowed step, and a refused one with random arguments."""
    transitions: list[Transition] = []
    while len(transitions) < count:
        problem, states = chance.choice(visited)
        interpreter, state = Interpreter(domain, problem), chance.choice(states)
        if len(transitions) % 2:
            action = chance.choice(list(domain.actions.values()))
            ranges = [list(interpreter.objects(types)) for _, types in action.parameters]
            steps = [Atom(action.name, tuple(map(chance.choice, ranges)))] if all(ranges) else []
            steps = [step for step in steps if why_refused(interpreter, step, state)]
        else:
            steps = interpreter.applicable(state)
        if steps:
            transitions.append(_record(domain, problem, state, chance.choice(steps)))
    return transitions


def balanced(domain: Domain, visited: Visited, count: int, chance: random.Random) -> list[Transition]:
    """As a tester who knows the true rules records them: each action equally often, and near misses.

    A near miss is refused for lack of exactly one part of the precondition. Of a comparison, the steps
    nearest to its threshold are taken, one on each side. These get up to half of the count.
    """
    pool = [(problem, state) for problem, states in visited for state in states]

    def cases(action) -> Iterator[Transition]:
        for problem, state in chance.sample(pool, len(pool)):
            if steps := only(domain, action, problem).applicable(state):
                yield _record(domain, problem, state, chance.choice(steps))

    misses = []
    for action in domain.actions.values():
        parts = conjuncts(action.precondition)
        for index, part in enumerate(parts):
            missed = all_of(*parts[:index], Not(part), *parts[index + 1 :])
            near_miss = action._replace(precondition=missed)
            if isinstance(part, Comparison):
                shuffled = chance.sample(pool, len(pool))
                misses += [
                    case for side in (near_miss, action) for case in _nearest(domain, side, part, shuffled)
                ]
            else:
                misses += islice(cases(near_miss), 1)
    transitions = chance.sample(misses, min(len(misses), count // 2))
    sources = [cases(action) for action in domain.actions.values()]
    for source in islice(cycle(sources), count * len(sources)):
        transitions += islice(source, int(len(transitions) < count))
    return transitions


def _nearest(
    domain: Domain, action: Action, comparison: Comparison, pool: list[tuple[Problem, State]]
) -> list[Transition]:
    """The step of the action, if there is one, in which the two sides of the comparison are closest."""
    gap, cases = Operation("-", (comparison.left, comparison.right)), []
    for problem, state in pool:
        interpreter = only(domain, action, problem)
        for step in interpreter.applicable(state):
            binding = {name: arg for (name, _), arg in zip(action.parameters, step.args, strict=True)}
            with suppress(Undefined):
                cases.append((abs(interpreter.value(bind(gap, binding), state)), problem, state, step))
    return [_record(domain, *min(cases, key=lambda case: case[0])[1:])] if cases else []


def _record(domain: Domain, problem: Problem, state: State, step: Step) -> Transition:
    interpreter = only(domain, domain.actions[step.name], problem)
    if has_numbers(domain):
        state = whole_state(problem._replace(init=state))
    ok = not why_refused(interpreter, step, state)
    objects = {name: types[0] for name, types in problem.objects.items()}
    return Transition(objects, state, step, ok, interpreter.apply(step, state) if ok else state)
