"""What a domain's conditions and actions mean, as Z3 formulas about an unknown state."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from typing import TypeAlias

import z3

from worldgen.checks.pddl.amounts import COMPARE, Amount, Term
from worldgen.checks.pddl.rules import dependencies, names_read, not_inlined
from worldgen.checks.pddl.universe import Universe
from worldgen.checks.pddl.updates import SymbolicUpdates
from worldgen_planner.model import (
    EQUALS,
    Action,
    Atom,
    Comparison,
    Domain,
    Effect,
    Expression,
    Formula,
    Junction,
    Not,
    Quantified,
    Update,
    Variable,
    comparisons,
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
        self.number: Callable[[str, Sequence[Term]], Amount] = universe.number
        self._role = role
        self._uses = dependencies(domain.axioms)
        self.roles = dict.fromkeys(not_inlined(domain.axioms, self._uses), role)

    def holds(
        self, formula: Formula, binding: Binding, unknown: Relations | None = None, *, negated: bool = False
    ) -> Term:
        """`unknown` stands in for the predicates in `roles`.

        An undefined comparison counts as true where the formula is `negated`, so that the negation is false.
        """
        universe = self.universe
        if isinstance(formula, Atom):
            args = self.terms(formula, binding)
            return args[0] == args[1] if formula.name == EQUALS else self.atom(formula.name, args, unknown)
        if isinstance(formula, Comparison):
            left, right = self.value(formula.left, binding), self.value(formula.right, binding)
            defined = z3.And(left.defined, right.defined)
            return (z3.Implies if negated else z3.And)(
                defined, COMPARE[formula.op](left.millionths, right.millionths)
            )
        if isinstance(formula, Not):
            return z3.Not(self.holds(formula.part, binding, unknown, negated=not negated))
        if isinstance(formula, Junction):
            join = universe.all_of if formula.op == "and" else universe.any_of
            return join([self.holds(part, binding, unknown, negated=negated) for part in formula.parts])
        bound = [universe.variable() for _ in formula.variables]
        typed = universe.fits(self.domain, bound, formula.variables)
        body = self.holds(
            formula.body, {**binding, **bind(formula.variables, bound)}, unknown, negated=negated
        )
        if formula.op == "forall":
            return universe.for_all(bound, z3.Implies(typed, body))
        return universe.exists(bound, z3.And(typed, body))

    def value(self, expression: Expression, binding: Binding) -> Amount:
        return self.universe.arithmetic.evaluate(
            expression, lambda term: self.number(term.name, self.terms(term, binding))
        )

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
        """The predicates and functions that decide its truth, also through rules."""
        named = set(names_read(formula))
        return named.union(*(self._uses.get(name, ()) for name in named))

    def allows(self, action: Action, args: Sequence[Term]) -> Term:
        typed = self.universe.fits(self.domain, args, action.parameters)
        binding = bind(action.parameters, args)
        effects: list[Effect | Update] = [*action.effects, *action.updates]
        decided = [
            self._is_decided(effect, binding) for effect in effects if any(comparisons(effect.condition))
        ]
        defined = SymbolicUpdates(self, action.updates, binding).requirements()
        return z3.And(typed, self.holds(action.precondition, binding), *decided, *defined)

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
        successor.number = SymbolicUpdates(self, action.updates, binding).after
        return successor

    def cost(self, action: Action, args: Sequence[Term]) -> Amount:
        """In a domain without costs, every action costs 1."""
        binding = bind(action.parameters, args)
        parts = [self.value(term, binding) for term in (0 if has_costs(self.domain) else 1, *action.cost)]
        return Amount(
            self.universe.all_of(part.defined for part in parts), sum(part.millionths for part in parts)
        )

    def terms(self, atom: Atom, binding: Binding) -> list[Term]:
        return [binding[arg] if arg[0] == "?" else self.universe.constants[arg] for arg in atom.args]

    def _is_decided(self, effect: Effect | Update, binding: Binding) -> Term:
        """Whether no undefined number leaves it open if the effect happens."""
        either_way = Junction("or", (effect.condition, Not(effect.condition)))
        return self.holds(Quantified("forall", effect.variables, either_way), binding)

    def _touches(self, effect: Effect, binding: Binding, terms: Sequence[Term]) -> Term:
        """Whether the effect sets this fact. A variable that is in its atom needs no quantifier."""
        places = dict(zip(effect.atom.args, terms, strict=True))
        bound = {name: self.universe.variable() for name, _ in effect.variables if name not in places}
        own = {name: bound[name] if name in bound else places[name] for name, _ in effect.variables}
        inner = {**binding, **own}
        matches = [ours == given for ours, given in zip(self.terms(effect.atom, inner), terms, strict=True)]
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
