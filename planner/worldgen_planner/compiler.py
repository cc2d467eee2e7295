"""Numbers every name in a task, and hands it to the kernels as a program of queries and rules."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from worldgen_ext.program import Program
from worldgen_planner.model import (
    EQUALS,
    TRUE,
    Action,
    Atom,
    Domain,
    Effect,
    Formula,
    Junction,
    Not,
    Number,
    Problem,
    Variable,
    objects_by_type,
)
from worldgen_planner.normal_form import normalise, operands
from worldgen_planner.strata import stratify

_MAX_COST_SCALE = 10**6

_Terms: TypeAlias = Mapping[str, int]  # the variables in scope


class Compiled(NamedTuple):
    program: Program
    objects: list[str]
    predicates: list[str]
    schemas: list[str]


class _Condition(NamedTuple):
    joined: list[int]  # the atoms that must hold, which a query can look up
    tests: list[int]  # the other parts, which filter its answers
    in_state: int  # what is left to check in a state, given that the static atoms were joined


def compile_task(domain: Domain, problem: Problem) -> Compiled:
    return _Compiler(domain, problem).compile()


class _Compiler:
    def __init__(self, domain: Domain, problem: Problem) -> None:
        self.domain, self.problem = domain, problem
        self.strata = stratify(domain.axioms)
        self.kinds = {
            **dict.fromkeys(domain.predicates, "static"),
            **{_function(name): "static" for name in domain.functions},
            **dict.fromkeys(domain.fluents(), "fluent"),
            **dict.fromkeys(self.strata, "derived"),
        }
        self.predicates = {name: number for number, name in enumerate(self.kinds)}
        self.objects = {name: number for number, name in enumerate({**domain.constants, **problem.objects})}
        self.members = objects_by_type(domain, problem)
        self.types: dict[tuple[str, ...], int] = {}
        self.program = Program(len(self.objects), list(self.kinds.values()))
        self.true = self.program.add_formula("and", [])
        costs = [term for action in domain.actions.values() for term in action.cost]
        self.scale = _cost_scale([*problem.values.values(), *(t for t in costs if not isinstance(t, Atom))])

    def compile(self) -> Compiled:
        for action in self.domain.actions.values():
            self.schema(action, stratum=-1)
        for name, parameters, body in self.domain.axioms:
            head = Effect(Atom(name, tuple(parameter.name for parameter in parameters)))
            self.schema(Action(name, parameters, body, (head,)), self.strata[name])
        self.program.goal = self.formula(normalise(self.problem.goal), {})
        # Sorted, so that the plan found does not depend on the order of a set.
        for key in sorted([self.key(atom, {}) for atom in self.problem.init]):
            self.program.add_fact(key)
        for (name, args), value in self.problem.values.items() if self.problem.minimize_cost else ():
            self.program.add_fact(self.key(Atom(_function(name), args), {}), round(value * self.scale))
        schemas = [*self.domain.actions, *(axiom.name for axiom in self.domain.axioms)]
        return Compiled(self.program, list(self.objects), list(self.predicates), schemas)

    def schema(self, action: Action, stratum: int) -> None:
        program = self.program
        parameters, terms = self.declare(action.parameters, {})
        precondition = self.condition(normalise(action.precondition), terms)
        cost = action.cost if self.problem.minimize_cost else (1,)
        fixed = round(sum(term for term in cost if not isinstance(term, Atom)) * self.scale)
        priced = [self.formula(Atom(_function(t.name), t.args), terms) for t in cost if isinstance(t, Atom)]
        schema = program.add_schema(parameters, precondition.in_state, fixed, priced, stratum)

        groups: dict[tuple[tuple[Variable, ...], Formula], list[Effect]] = {((), TRUE): []}
        for effect in action.effects:
            groups.setdefault((effect.variables, effect.condition), []).append(effect)
        for index, ((over, when), effects) in enumerate(groups.items()):
            variables, inner = self.declare(over, terms)
            condition = self.condition(normalise(when), inner)
            literals = [self.formula(item.atom if item.value else Not(item.atom), inner) for item in effects]
            query = program.add_query(variables, condition.joined, self.true)
            program.add_change(schema, query, condition.in_state, literals)
            adds = [literal for literal, effect in zip(literals, effects, strict=True) if effect.value]
            if adds or index == 0:
                joined = [*precondition.joined, *priced, *condition.joined]
                test = program.add_formula("and", [*precondition.tests, *condition.tests])
                program.add_rule(
                    schema, program.add_query(parameters + variables, joined, test), adds, index == 0
                )

    def declare(self, variables: Sequence[Variable], outer: _Terms) -> tuple[list[int], _Terms]:
        for _, types in variables:
            if types not in self.types:
                members = {self.objects[name] for kind in types for name in self.members.get(kind, ())}
                self.types[types] = self.program.add_type(sorted(members))
        numbers = [self.program.add_variable(self.types[variable.types]) for variable in variables]
        return numbers, {**outer, **{item.name: at for item, at in zip(variables, numbers, strict=True)}}

    def condition(self, formula: Formula, terms: _Terms) -> _Condition:
        joined: list[int] = []
        tests: list[int] = []
        in_state: list[int] = []
        for part in operands(formula, "and"):
            number = self.formula(part, terms)
            is_joined = isinstance(part, Atom) and part.name != EQUALS
            (joined if is_joined else tests).append(number)
            if not (isinstance(part, Atom) and self.kinds.get(part.name) == "static"):
                in_state.append(number)
        return _Condition(joined, tests, self.program.add_formula("and", in_state))

    def formula(self, formula: Formula, terms: _Terms) -> int:
        add = self.program.add_formula
        if isinstance(formula, Atom | Not):
            atom = formula.part if isinstance(formula, Not) else formula
            assert isinstance(atom, Atom)
            if atom.name == EQUALS:
                return add("same" if atom is formula else "different", self.terms(atom, terms))
            return add("atom" if atom is formula else "not atom", self.key(atom, terms))
        if isinstance(formula, Junction):
            return add(formula.op, [self.formula(part, terms) for part in formula.parts])
        variables, inner = self.declare(formula.variables, terms)
        if formula.op == "exists":
            joined, _, body = self.condition(formula.body, inner)
        else:  # Only the bindings that make the body's negated atoms true can make the body false.
            negated = [part.part for part in operands(formula.body, "or") if isinstance(part, Not)]
            joined = self.condition(Junction("and", tuple(negated)), inner).joined
            body = self.formula(formula.body, inner)
        return add(formula.op, [self.program.add_query(variables, joined, self.true), body])

    def key(self, atom: Atom, terms: _Terms) -> list[int]:
        return [self.predicates[atom.name], *self.terms(atom, terms)]

    def terms(self, atom: Atom, terms: _Terms) -> list[int]:
        objects = self.objects
        return [terms[arg] if arg in terms else objects[arg] for arg in atom.args]


def _function(name: str) -> str:
    """A cost function is a static predicate, under a name that no predicate can have."""
    return f"= {name}"


def _cost_scale(costs: Iterable[Number]) -> int:
    """The power of ten that makes whole numbers of the costs, to six decimals."""
    scale = 1
    for cost in costs:
        while scale < _MAX_COST_SCALE and abs(cost * scale - round(cost * scale)) > 1e-7:
            scale *= 10
    return scale
