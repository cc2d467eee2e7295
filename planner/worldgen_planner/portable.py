"""Rewrites a task into the PDDL that stricter tools accept, with the same plans.

- Objects that the domain borrows from the problem become its constants.
- A predicate or function that is given arguments of the wrong type loses that type, which never limited it.
- `either` and multiple inheritance turn all types into static predicates.
- A name that is reserved, oddly spelt or used for two kinds of thing is replaced. So is the
  type `object`, which the pddl library does not know in a typed list.
- Arithmetic takes two numbers at a time.
"""

import re
from collections.abc import Iterator, Mapping
from functools import reduce
from typing import NamedTuple

from worldgen_planner.arithmetic import entry, read_entry
from worldgen_planner.model import (
    EQUALS,
    ROOT_TYPE,
    TOTAL_COST,
    TOTAL_TIME,
    TRUE,
    Action,
    Atom,
    Axiom,
    Comparison,
    Domain,
    Effect,
    Expression,
    Formula,
    Junction,
    Not,
    Operation,
    Problem,
    Quantified,
    Update,
    Variable,
    all_of,
    map_terms,
    terms,
)

_RESERVED = {
    *("and", "assign", "decrease", "define", "domain", "either", "exists", "forall", "imply", "increase"),
    *("maximize", "minimize", "not", "number", "object", "oneof", "or", "problem", "total-cost", "when"),
    *("scale-up", "scale-down", "always", "sometime"),
}
_Variables = tuple[Variable, ...]


class Portable(NamedTuple):
    domain: Domain
    problem: Problem | None
    original_names: Mapping[str, str]  # of the actions and objects, by their new names


def portable(domain: Domain, problem: Problem | None = None) -> Portable:
    given = problem or Problem("none", domain.name, {}, frozenset(), TRUE)
    adopted = {name: given.objects.get(name, (ROOT_TYPE,)) for name in sorted(domain.borrowed)}
    domain = domain._replace(constants={**domain.constants, **adopted}, borrowed=frozenset())
    given = given._replace(objects={k: v for k, v in given.objects.items() if k not in domain.constants})
    rewriter = _Rewriter(domain, given)
    return Portable(rewriter.domain(), rewriter.problem() if problem else None, rewriter.originals)


class _Rewriter:
    def __init__(self, domain: Domain, problem: Problem) -> None:
        self._domain, self._problem = domain, problem
        self._objects = {**domain.constants, **problem.objects}
        self._taken: dict[str, set[str]] = {}
        self.originals: dict[str, str] = {}
        self._names: dict[tuple[str, str], str] = {("atom", EQUALS): EQUALS}
        self._names.update({("function", total.name): total.name for total in (TOTAL_COST, TOTAL_TIME)})
        # Actions and objects come first, so that plans keep their names wherever they can.
        for kind, names in (
            ("action", domain.actions),
            ("object", self._objects),
            ("atom", domain.predicates),
        ):
            for name in names:
                self._name(kind, name)
        ranges = {*domain.types.values(), *self._objects.values()}
        self._widened: set[tuple[str, int]] = set()
        for formula, scope in _scoped(domain, problem):
            ranges.update(variable.types for variable in scope)
            if isinstance(formula, Comparison):
                for term in terms(formula.left) + terms(formula.right):
                    self._widen(term, domain.functions.get(term.name, ()), scope)
            elif isinstance(formula, Atom) and formula.name != EQUALS:
                self._widen(formula, domain.predicates[formula.name], scope)
        self._untyped = not domain.types or any(len(types) > 1 for types in ranges)

    def _widen(self, atom: Atom, slots: _Variables, scope: _Variables) -> None:
        variables = dict(scope)
        for position, arg in enumerate(atom.args):
            actual = self._domain.supertypes(*(variables.get(arg) or self._objects[arg]))
            if slots[position].types[0] not in actual:
                self._widened.add((atom.name, position))

    def domain(self) -> Domain:
        old = self._domain
        predicates = {self._name("atom", k): self._signature(k, v) for k, v in old.predicates.items()}
        types = {self._name("type", name): self._types(parents) for name, parents in old.types.items()}
        if self._untyped:
            predicates, types = predicates | dict.fromkeys(types, (Variable("?x"),)), {}
        else:
            types = {self._name("type", ROOT_TYPE): (ROOT_TYPE,), **types}
        return Domain(
            self._name("title", old.name),
            types,
            self._declared(old.constants),
            predicates,
            {self._name("function", k): self._signature(k, v) for k, v in old.functions.items()},
            {action.name: action for action in map(self._action, old.actions.values())},
            tuple(
                Axiom(self._name("atom", name), self._variables(over), self._guarded(over, body))
                for name, over, body in old.axioms
            ),
        )

    def problem(self) -> Problem:
        old = self._problem
        memberships = {
            Atom(self._name("type", kind), (self._name("object", name),))
            for name, types in self._objects.items()
            for kind in self._domain.supertypes(*types) - {ROOT_TYPE}
            if self._untyped
        }
        return Problem(
            self._name("title", old.name),
            self._name("title", self._domain.name),
            self._declared(old.objects),
            frozenset(map(self._fact, old.init)) | memberships,
            self._formula(old.goal),
            {self._atom(term, "function"): value for term, value in old.values.items()},
            old.minimize_cost,
            old.metric and old.metric._replace(expression=self._expression(old.metric.expression)),
        )

    def _name(self, kind: str, name: str) -> str:
        if (kind, name) not in self._names:
            taken = self._taken.setdefault(kind if kind in ("title", "variable") else "", set(_RESERVED))
            new = re.sub(r"[^a-z0-9_-]", "_", name)
            new = new if "a" <= new[0] <= "z" else f"x{new}"
            while new in taken:
                new += f"-{kind}"
            self._names[kind, name] = new
            taken.add(new)
            if kind in ("action", "object"):
                self.originals[new] = name
        return self._names[kind, name]

    def _term(self, term: str) -> str:
        return "?" + self._name("variable", term[1:]) if term[0] == "?" else self._name("object", term)

    def _types(self, types: tuple[str, ...]) -> tuple[str, ...]:
        if self._untyped:
            return (ROOT_TYPE,)
        return (self._name("type", types[0] if len(types) == 1 else ROOT_TYPE),)

    def _declared(self, objects: Mapping[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
        return {self._name("object", name): self._types(types) for name, types in objects.items()}

    def _variables(self, variables: _Variables) -> _Variables:
        return tuple(Variable(self._term(name), self._types(types)) for name, types in variables)

    def _signature(self, name: str, parameters: _Variables) -> _Variables:
        return self._variables(
            tuple(Variable(v.name) if (name, i) in self._widened else v for i, v in enumerate(parameters))
        )

    def _atom(self, atom: Atom, kind: str = "atom") -> Atom:
        return Atom(self._name(kind, atom.name), tuple(map(self._term, atom.args)))

    def _fact(self, atom: Atom) -> Atom:
        if atom.name != EQUALS:
            return self._atom(atom)
        term, amount = read_entry(atom)
        return entry(self._atom(term, "function"), amount)

    def _expression(self, expression: Expression) -> Expression:
        return _binary(map_terms(expression, lambda term: self._atom(term, "function")))

    def _guards(self, variables: _Variables) -> list[Formula]:
        return [
            Junction("or", tuple(Atom(self._name("type", kind), (self._term(name),)) for kind in types))
            if len(types) > 1
            else Atom(self._name("type", types[0]), (self._term(name),))
            for name, types in variables
            if self._untyped and ROOT_TYPE not in types
        ]

    def _guarded(self, variables: _Variables, formula: Formula) -> Formula:
        guards = self._guards(variables)
        return all_of(*guards, self._formula(formula)) if guards else self._formula(formula)

    def _formula(self, formula: Formula) -> Formula:
        if isinstance(formula, Atom):
            return self._atom(formula)
        if isinstance(formula, Comparison):
            return Comparison(formula.op, self._expression(formula.left), self._expression(formula.right))
        if isinstance(formula, Not):
            return Not(self._formula(formula.part))
        if isinstance(formula, Junction):
            return Junction(formula.op, tuple(map(self._formula, formula.parts)))
        op, variables, body = formula
        if op == "forall" and (guards := self._guards(variables)):
            body = Junction("or", (*map(Not, guards), self._formula(body)))
            return Quantified(op, self._variables(variables), body)
        return Quantified(op, self._variables(variables), self._guarded(variables, body))

    def _action(self, action: Action) -> Action:
        return Action(
            self._name("action", action.name),
            self._variables(action.parameters),
            self._guarded(action.parameters, action.precondition),
            tuple(
                Effect(self._atom(atom), value, self._guarded(over, condition), self._variables(over))
                for atom, value, condition, over in action.effects
            ),
            tuple(self._atom(term, "function") if isinstance(term, Atom) else term for term in action.cost),
            tuple(map(self._update, action.updates)),
        )

    def _update(self, update: Update) -> Update:
        op, target, amount, condition, over = update
        changed = self._atom(target, "function"), self._expression(amount)
        return Update(op, *changed, self._guarded(over, condition), self._variables(over))


def _binary(expression: Expression) -> Expression:
    if not isinstance(expression, Operation):
        return expression
    parts = [_binary(part) for part in expression.parts]
    if len(parts) == 1:
        return Operation("-", (0, parts[0]))
    return reduce(lambda left, right: Operation(expression.op, (left, right)), parts)


def _scoped(domain: Domain, problem: Problem) -> Iterator[tuple[Formula, _Variables]]:
    """Every formula and subformula, with the variables that are in scope in it."""

    def inside(formula: Formula, scope: _Variables) -> Iterator[tuple[Formula, _Variables]]:
        yield formula, scope
        if isinstance(formula, Quantified):
            yield from inside(formula.body, scope + formula.variables)
        elif isinstance(formula, Junction | Not):
            for part in formula.parts if isinstance(formula, Junction) else formula:
                yield from inside(part, scope)

    for action in domain.actions.values():
        yield from inside(action.precondition, action.parameters)
        for atom, _, condition, over in action.effects:
            yield from inside(Junction("and", (atom, condition)), action.parameters + over)
        for _, target, amount, condition, over in action.updates:
            read = Comparison("=", target, amount)
            yield from inside(Junction("and", (read, condition)), action.parameters + over)
    for name, parameters, body in domain.axioms:
        head = Atom(name, tuple(parameter.name for parameter in parameters))
        yield from inside(Junction("and", (head, body)), parameters)
    yield from inside(Junction("and", (problem.goal, *problem.init)), ())
