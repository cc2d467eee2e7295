"""Small seeded tasks that use every numeric feature at once: undefined values and divisions by zero too."""

import random

from random_tasks import Maker
from worldgen_planner import Interpreter
from worldgen_planner.arithmetic import amounts_in, as_number, entry, millionths
from worldgen_planner.model import TRUE, Atom, Comparison, Metric, Operation, Update, Variable, all_of

ARITIES = {"level": 0, "stock": 0, "load": 1, "size": 1}
CHANGING = ["level", "stock", "load"]
NUMBERS = [0, 1, 1, 1, 2, 2, 3, -1, 0.5, 0.333333]
UPDATES = ["increase", "increase", "decrease", "decrease", "assign", "assign", "scale-up", "scale-down"]


def numeric_task(seed):
    """Most goals are what a random walk reaches. In most tasks the numbers are kept within bounds."""
    rng = random.Random(seed)
    maker = _NumericMaker(rng)
    domain, problem = maker.task(action_count=rng.randint(3, 6))
    functions = {name: tuple(Variable(f"?x{i}") for i in range(n)) for name, n in ARITIES.items()}
    domain = domain._replace(functions={**domain.functions, **functions})
    terms = [Atom(name, (arg,) * n) for name, n in ARITIES.items() for arg in "abc"]
    values = {term: rng.choice(NUMBERS) for term in dict.fromkeys(terms) if rng.random() < 0.92}
    changing = domain.changing_functions()
    entries = {entry(term, millionths(value)) for term, value in values.items() if term.name in changing}
    fixed = {term: value for term, value in values.items() if term.name not in changing}
    problem = problem._replace(init=problem.init | entries, values={**problem.values, **fixed})
    if rng.random() < 0.5:
        metric = Metric(rng.choice(["minimize", "minimize", "maximize"]), maker.expression(["a"], 1))
        problem = problem._replace(minimize_cost=False, metric=metric)
    return domain, _with_a_reached_goal(domain, problem, rng) if rng.random() < 0.6 else problem


def _with_a_reached_goal(domain, problem, rng):
    interpreter, state = Interpreter(domain, problem), problem.init
    for _ in range(6):
        if steps := interpreter.applicable(state):
            state = interpreter.apply(rng.choice(steps), state)
    changed = sorted(amounts_in(state - problem.init).items())
    goals = [Comparison(rng.choice(["=", ">=", "<="]), term, as_number(amount)) for term, amount in changed]
    return problem._replace(goal=all_of(*goals, *sorted(a for a in state - problem.init if a.name != "=")))


class _NumericMaker(Maker):
    def __init__(self, rng):
        super().__init__(rng)
        self.is_bounded, self.is_simple = rng.random() < 0.85, rng.random() < 0.6

    def action(self, name):
        rng, action = self.rng, super().action(name)
        scope = [parameter.name for parameter in action.parameters]
        updates, limits = [], []
        for _ in range(rng.randint(0, 2)):
            over = self.variables(rng.random() < 0.15)
            inner = scope + [variable.name for variable in over]
            condition = self.formula(self.readable, inner, 1) if rng.random() < 0.25 else TRUE
            target, op = self.term(CHANGING, inner), rng.choice(UPDATES[: 5 if self.is_simple else 8])
            updates.append(Update(op, target, self.expression(inner, 1), condition, over))
            if self.is_bounded and not over:
                limits += [Comparison("<=", target, 3), Comparison(">", target, -2)]
        kept = action.precondition if rng.random() < 0.5 else TRUE
        return action._replace(precondition=all_of(kept, *limits), updates=tuple(updates))

    def formula(self, predicates, scope, depth):
        if self.rng.random() < 0.25:
            op = self.rng.choice(["<", "<=", "=", ">=", ">"])
            return Comparison(op, self.expression(scope, 1), self.expression(scope, 1))
        return super().formula(predicates, scope, depth)

    def expression(self, scope, depth):
        rng = self.rng
        shape = rng.choice(["number", "term", "operation"][: 3 if depth else 2])
        if shape == "operation":
            op = rng.choice("+-" if self.is_simple else "+-*/")
            count = rng.choice([2, 2, 2, 3, 1 if op == "-" else 2])
            return Operation(op, tuple(self.expression(scope, depth - 1) for _ in range(count)))
        if shape == "term":
            return self.term(list(ARITIES), scope)
        return rng.choice(NUMBERS[: 8 if self.is_simple else 10])

    def term(self, names, scope):
        name = self.rng.choice(names)
        return Atom(name, tuple(self.rng.choices([*scope, *scope, "c"], k=ARITIES[name])))
