"""What a domain's conditions and actions mean, as Z3 formulas about an unknown state."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from typing import TypeAlias

import z3

from worldgen.checks.pddl.rules import dependencies, not_inlined
from worldgen.checks.pddl.universe import Term, Universe
from worldgen_planner.model import (
    EQUALS,
    Action,
    Atom,
    Domain,
    Effect,
    Formula,
    Junction,
    Not,
    Variable,
    literals,
)

Binding: TypeAlias = Mapping[str, Term]
Relations: TypeAlias = Callable[[str, Sequence[Term]], Term]


class SymbolicState:
    """One state, as one domain sees it.

    A derived predicate is replaced by its rules, unless they are too large, or recursive: a least fixed
    point is not first-order. Then it is the unknown relation that `roles` names, tied down by `closure`
    and `support`.
    """

    def __init__(self, universe: Universe, domain: Domain, role: str = "now") -> None:
        self.universe = universe
        self.domain = domain
        self.fact: Relations = universe.fact
        self._role = role
        self._uses = dependencies(domain.axioms)
        self.roles = dict.fromkeys(not_inlined(domain.axioms, self._uses), role)

    def holds(self, formula: Formula, binding: Binding, unknown: Relations | None = None) -> Term:
        """`unknown` stands in for the predicates in `roles`."""
        universe = self.universe
        if isinstance(formula, Atom):
            args = self._terms(formula, binding)
            return args[0] == args[1] if formula.name == EQUALS else self.atom(formula.name, args, unknown)
        if isinstance(formula, Not):
            return z3.Not(self.holds(formula.part, binding, unknown))
        if isinstance(formula, Junction):
            join = universe.all_of if formula.op == "and" else universe.any_of
            return join([self.holds(part, binding, unknown) for part in formula.parts])
        bound = [universe.variable() for _ in formula.variables]
        typed = universe.fits(self.domain, bound, formula.variables)
        body = self.holds(formula.body, {**binding, **bind(formula.variables, bound)}, unknown)
        if formula.op == "forall":
            return universe.for_all(bound, z3.Implies(typed, body))
        return universe.exists(bound, z3.And(typed, body))

    def atom(self, name: str, args: Sequence[Term], unknown: Relations | None = None) -> Term:
        if name in self.roles:
            return (unknown or self._unknown)(name, args)
        return self.derives(name, args, unknown) if name in self._uses else self.fact(name, args)

    def derives(self, name: str, args: Sequence[Term], unknown: Relations | None = None) -> Term:
        """Whether some rule for a derived predicate applies."""
        return self.universe.any_of(
            z3.And(
                self.universe.fits(self.domain, args, axiom.parameters),
                self.holds(axiom.body, bind(axiom.parameters, args), unknown),
            )
            for axiom in self.domain.axioms
            if axiom.name == name
        )

    def closure(self) -> list[Term]:
        """Each unknown relation holds wherever its rules derive it."""
        return [self._closed(name) for name in self.roles]

    def support(self) -> list[Term]:
        """And nowhere else, if there are finitely many objects."""
        return [self._supported(name) for name in self.roles]

    def depends_on(self, formula: Formula) -> set[str]:
        """The predicates that decide its truth, also through rules."""
        named = {atom.name for atom, _ in literals(formula)}
        return named.union(*(self._uses.get(name, ()) for name in named))

    def allows(self, action: Action, args: Sequence[Term]) -> Term:
        typed = self.universe.fits(self.domain, args, action.parameters)
        return z3.And(typed, self.holds(action.precondition, bind(action.parameters, args)))

    def after(self, action: Action, args: Sequence[Term]) -> "SymbolicState":
        binding = bind(action.parameters, args)

        def fact(name: str, terms: Sequence[Term]) -> Term:
            added, deleted = (
                self.universe.any_of(
                    self._touches(effect, binding, terms)
                    for effect in action.effects
                    if (effect.atom.name, len(effect.atom.args), effect.value) == (name, len(terms), value)
                )
                for value in (True, False)
            )
            return z3.Or(added, z3.And(self.fact(name, terms), z3.Not(deleted)))

        successor = copy(self)
        successor.fact, successor._role, successor.roles = fact, "next", dict.fromkeys(self.roles, "next")
        return successor

    def cost(self, action: Action, args: Sequence[Term]) -> Term:
        """In a domain without costs, every action costs 1."""
        binding, context = bind(action.parameters, args), self.universe.context
        return z3.RealVal(0 if has_costs(self.domain) else 1, context) + sum(
            z3.ToReal(self.universe.value(term.name, self._terms(term, binding)))
            if isinstance(term, Atom)
            else z3.RealVal(f"{term:.9f}", context)
            for term in action.cost
        )

    def _terms(self, atom: Atom, binding: Binding) -> list[Term]:
        return [binding[arg] if arg[0] == "?" else self.universe.constants[arg] for arg in atom.args]

    def _touches(self, effect: Effect, binding: Binding, terms: Sequence[Term]) -> Term:
        """Whether the effect sets this fact. A variable that is in its atom needs no quantifier."""
        places = dict(zip(effect.atom.args, terms, strict=True))
        bound = {name: self.universe.variable() for name, _ in effect.variables if name not in places}
        own = {name: bound[name] if name in bound else places[name] for name, _ in effect.variables}
        inner = {**binding, **own}
        matches = [ours == given for ours, given in zip(self._terms(effect.atom, inner), terms, strict=True)]
        typed = self.universe.fits(self.domain, list(own.values()), effect.variables)
        return self.universe.exists(
            list(bound.values()), z3.And(typed, self.holds(effect.condition, inner), *matches)
        )

    def _unknown(self, name: str, args: Sequence[Term]) -> Term:
        return self.universe.symbol(self.roles[name], name, args)

    def _closed(self, head: str) -> Term:
        bound = [self.universe.variable() for _ in self.domain.predicates[head]]
        return self.universe.for_all(bound, z3.Implies(self.derives(head, bound), self._unknown(head, bound)))

    def _supported(self, head: str) -> Term:
        """Each of its facts follows from facts of lower rank."""
        bound = [self.universe.variable() for _ in self.domain.predicates[head]]

        def rank(name: str, args: Sequence[Term]) -> Term:
            return self.universe.symbol(f"rank {self._role}", name, args, numeric=True)

        def earlier(name: str, args: Sequence[Term]) -> Term:
            holds = self._unknown(name, args)
            return z3.And(holds, rank(name, args) < rank(head, bound)) if head in self._uses[name] else holds

        return self.universe.for_all(
            bound, z3.Implies(self._unknown(head, bound), self.derives(head, bound, earlier))
        )


def bind(variables: Sequence[Variable], terms: Sequence[Term]) -> dict[str, Term]:
    return {variable.name: term for variable, term in zip(variables, terms, strict=True)}


def has_costs(domain: Domain) -> bool:
    return any(action.cost for action in domain.actions.values())
