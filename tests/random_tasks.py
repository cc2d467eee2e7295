"""Small seeded ADL tasks that use every feature of the language at once."""

import random

from worldgen_planner import Interpreter
from worldgen_planner.model import (
    TRUE,
    Action,
    Atom,
    Axiom,
    Domain,
    Effect,
    Junction,
    Not,
    Problem,
    Quantified,
    Variable,
    literals,
)

TYPES = {"box": ("object",), "crate": ("box",), "room": ("object",), "ghost": ("object",)}
RANGES = [("object",), ("box",), ("box",), ("room",), ("crate",), ("crate", "room")] * 3 + [("ghost",)]
ARITIES = {"p": 0, "q": 0, "r": 1, "s": 1, "t": 2, "fixed": 1, "link": 2, "low": 1, "high": 1}
FLUENTS, STATICS = ["p", "q", "r", "s", "t"], ["fixed", "link"]


def random_task(seed):
    return Maker(random.Random(seed)).task()


def distant_task(seed):
    """A task with many actions, whose goal is what a random walk changed: solvable, and in several steps."""
    rng = random.Random(seed)
    domain, problem = Maker(rng).task(action_count=10)
    interpreter, state = Interpreter(domain, problem), problem.init
    for _ in range(12):
        if steps := interpreter.applicable(state):
            state = interpreter.apply(rng.choice(steps), state)
    changed = (*sorted(state - problem.init), *map(Not, sorted(problem.init - state)))
    return domain, problem._replace(goal=Junction("and", changed))


class Maker:
    def __init__(self, rng):
        self.rng = rng
        self.count = 0

    def task(self, action_count=None):
        rng = self.rng
        basic = FLUENTS + STATICS
        axioms = (*self.axioms("low", basic), *self.axioms("high", [*basic, "low"])) * (rng.random() < 0.4)
        self.readable = basic + sorted({axiom.name for axiom in axioms})
        predicates = {name: tuple(Variable(f"?x{i}") for i in range(n)) for name, n in ARITIES.items()}
        actions = {f"act{i}": self.action(f"act{i}") for i in range(action_count or rng.randint(2, 5))}
        domain = Domain(
            "random", TYPES, {"c": ("box",)}, predicates, {"price": (Variable("?x"),)}, actions, axioms
        )
        objects = {"a": ("crate",), "b": ("room",)}
        init = frozenset(self.atom(basic, ["a", "b", "c"]) for _ in range(rng.randint(2, 14)))
        goal = Junction(
            "and", tuple(self.formula(self.readable, ["a", "b"], 2) for _ in range(rng.randint(1, 3)))
        )
        values = {Atom("price", (name,)): rng.choice([0, 1, 2.5, 700]) for name in rng.sample("abc", 2)}
        return domain, Problem("task", "random", objects, init, goal, values, rng.random() < 0.5)

    def axioms(self, name, lower):
        for _ in range(self.rng.randint(1, 2)):
            (parameter,) = self.variables(1)
            body = self.formula([*lower, name], [parameter.name], 2)
            if all(positive for atom, positive in literals(body) if atom.name == name):
                yield Axiom(name, (parameter,), body)

    def action(self, name):
        rng = self.rng
        parameters = self.variables(rng.randint(0, 2))
        scope = [parameter.name for parameter in parameters]
        effects = []
        for _ in range(rng.randint(1, 4)):
            over = self.variables(rng.random() < 0.25)
            inner = scope + [variable.name for variable in over]
            condition = self.formula(self.readable, inner, 1) if rng.random() < 0.3 else TRUE
            effects.append(Effect(self.atom(FLUENTS, inner), rng.random() < 0.6, condition, over))
        cost = (rng.choice([0, 1, 3, Atom("price", (rng.choice([*scope, "c"]),))]),)
        return Action(name, parameters, self.formula(self.readable, scope, 2), tuple(effects), cost)

    def variables(self, count):
        self.count += 2
        return tuple(Variable(f"?v{self.count + i}", self.rng.choice(RANGES)) for i in range(count))

    def atom(self, predicates, scope):
        name = self.rng.choice(predicates)
        return Atom(name, tuple(self.rng.choice([*scope, *scope, "c"]) for _ in range(ARITIES.get(name, 2))))

    def formula(self, predicates, scope, depth):
        rng = self.rng
        shape = rng.choice(
            ["atom", "atom", "not", "and", "and", "or", "forall", "exists"][: 8 if depth else 3]
        )
        if shape == "atom":
            return self.atom([*predicates, "="], scope)
        if shape == "not":
            return Not(self.formula(predicates, scope, max(0, depth - 1)))
        if shape in ("and", "or"):
            count = rng.choice([0, 1, 2, 2, 2, 2, 3, 3])
            return Junction(shape, tuple(self.formula(predicates, scope, depth - 1) for _ in range(count)))
        variables = self.variables(rng.randint(1, 2))
        inner = scope + [variable.name for variable in variables]
        return Quantified(shape, variables, self.formula(predicates, inner, depth - (rng.random() < 0.6)))
