"""What a fault really changes, by running the interpreter. Nothing here uses Z3 or the checks."""

import random
from collections.abc import Sequence
from contextlib import suppress
from itertools import product

from worldgen_planner import GroundTask, Interpreter, LimitExceeded, Limits, why_refused
from worldgen_planner.arithmetic import SCALE, entry
from worldgen_planner.model import (
    ROOT_TYPE,
    TRUE,
    Action,
    Atom,
    Domain,
    Not,
    Problem,
    State,
    Step,
    conjuncts,
    literals,
)
from worldgen_planner.numeric import has_numbers

Visited = Sequence[tuple[Problem, Sequence[State]]]


def all_states(task: GroundTask, limit: int) -> list[State] | None:
    """None if there are more than the limit."""
    states, seen = [task.initial], {task.initial}
    for state in states:
        successors = dict.fromkeys(task.apply(operator, state) for operator in task.applicable(state))
        states += [successor for successor in successors if successor not in seen]
        seen.update(successors)
        if len(states) > limit:
            return None
    return [task.unpack(state) for state in states]


def walked_states(task: GroundTask, count: int, chance: random.Random) -> list[State]:
    """From random walks that set out from the states along a plan, so as to get deep into the task."""
    along = [task.initial]
    with suppress(LimitExceeded):
        for operator in task.solve(task.initial, limits=Limits(10)) or ():
            along.append(task.apply(operator, along[-1]))
    states = dict.fromkeys(along)
    for _ in range(count // 2):
        state = chance.choice(along)
        for _ in range(30):
            if operators := task.applicable(state):
                states[state := task.apply(chance.choice(operators), state)] = None
    return [task.unpack(state) for state in chance.sample(list(states), min(count, len(states)))]


def shows_in(domain: Domain, faulty: Action, visited: Visited) -> bool:
    for problem, states in visited:
        right, wrong = (only(domain, action, problem) for action in (domain.actions[faulty.name], faulty))
        for state in states:
            steps = right.applicable(state)
            if steps != wrong.applicable(state):
                return True
            if any(right.apply(step, state) != wrong.apply(step, state) for step in steps):
                return True
    return False


def tells_apart(domain: Domain, other: Action, objects: dict[str, str], state: State, step: Step) -> bool:
    typed = {name: (kind,) for name, kind in objects.items() if name not in domain.constants}
    problem, outcomes = Problem("trial", domain.name, typed, state, TRUE), []
    for action in (domain.actions[other.name], other):
        interpreter = only(domain, action, problem)
        outcomes.append(None if why_refused(interpreter, step, state) else interpreter.apply(step, state))
    return outcomes[0] != outcomes[1]


def differs_somewhere(domain: Domain, other: Action, chance: random.Random, trials: int = 300) -> bool:
    """Tries random well-typed states of a few objects, most of them bent to meet the precondition."""
    versions = domain.actions[other.name], other
    objects = {f"{kind}~{number}": kind for kind in (ROOT_TYPE, *domain.types) for number in range(3)}
    formulas = [action.precondition for action in versions]
    formulas += [effect.condition for action in versions for effect in (*action.effects, *action.updates)]
    atoms = [
        atom for part in (*formulas, *(axiom.body for axiom in domain.axioms)) for atom, _ in literals(part)
    ]
    atoms += [effect.atom for action in versions for effect in action.effects]
    basic = sorted({atom.name for atom in atoms} - {"=", *(axiom.name for axiom in domain.axioms)})
    typed = {name: (kind,) for name, kind in objects.items()}
    members = Interpreter(domain, Problem("trial", domain.name, typed, frozenset(), TRUE)).objects

    for _ in range(trials):
        action = chance.choice(versions)
        binding = {name: chance.choice(list(members(types))) for name, types in action.parameters}
        near = {
            *binding.values(),
            *chance.sample(sorted(objects), 3),
            *(arg for atom in atoms for arg in atom.args),
        }
        state = set()
        for name in basic:
            density = chance.choice([0, 0.1, 0.5, 0.9, 1])
            ranges = [[one for one in members(types) if one in near] for _, types in domain.predicates[name]]
            state.update(Atom(name, args) for args in product(*ranges) if chance.random() < density)
        for name, parameters in domain.functions.items() if has_numbers(domain) else ():
            ranges = [[one for one in members(types) if one in near] for _, types in parameters]
            unit = chance.choice([SCALE // 4, SCALE, 10 * SCALE])
            state.update(
                entry(Atom(name, args), unit * chance.randint(-2, 10))
                for args in product(*ranges)
                if chance.random() < 0.97
            )
        for part in conjuncts(action.precondition):
            atom = part.part if isinstance(part, Not) else part
            if isinstance(atom, Atom) and atom.name in basic and chance.random() < 0.97:
                (state.add if atom is part else state.discard)(atom.bind(binding))
        if tells_apart(domain, other, objects, frozenset(state), Atom(other.name, tuple(binding.values()))):
            return True
    return False


def only(domain: Domain, action: Action, problem: Problem) -> Interpreter:
    """An interpreter that knows one action, and no costs."""
    return Interpreter(
        domain._replace(actions={action.name: action}), problem._replace(minimize_cost=False, metric=None)
    )
