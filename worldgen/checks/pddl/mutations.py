"""Makes mutants of a domain: copies with one small change each, which good tests would notice."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple, TypeVar

from worldgen_planner import write_formula
from worldgen_planner.model import (
    EQUALS,
    FALSE,
    TRUE,
    Action,
    Atom,
    Comparison,
    Domain,
    Effect,
    Expression,
    Formula,
    Junction,
    Not,
    Number,
    Operation,
    Quantified,
    Update,
    Variable,
)
from worldgen_planner.strata import NegationCycle, stratify
from worldgen_planner.writer import write_effect, write_expression

_NEIGHBOURS = {"<": ["<="], "<=": ["<"], "=": ["<=", ">="], ">=": [">"], ">": [">="]}
_OPPOSITES = {
    "increase": "decrease",
    "decrease": "increase",
    "scale-up": "scale-down",
    "scale-down": "scale-up",
}

_Part = TypeVar("_Part")
_Scope = Sequence[Variable]


class Mutant(NamedTuple):
    name: str  # of the action or the derived predicate that was changed
    change: str  # as in "lacks the condition (at ?r ?from)"
    domain: Domain


def with_action(domain: Domain, action: Action) -> Domain:
    return domain._replace(actions={**domain.actions, action.name: action})


def action_mutants(domain: Domain, action: Action) -> list[Mutant]:
    changes = {new: change for change, new in _Mutator(domain).action(action) if new != action}
    return [Mutant(action.name, change, with_action(domain, new)) for new, change in changes.items()]


def rule_mutants(domain: Domain) -> Iterator[Mutant]:
    for at, axiom in enumerate(domain.axioms):
        for change, body in _Mutator(domain).formula(axiom.body, axiom.parameters):
            axioms = _replaced(domain.axioms, at, axiom._replace(body=body))
            with suppress(NegationCycle):  # such rules have no meaning
                stratify(axioms)
                yield Mutant(axiom.name, change, domain._replace(axioms=axioms))


class _Mutator:
    """Each method yields the changes to one kind of part: what the change is called, and the new part."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain

    def action(self, action: Action) -> Iterator[tuple[str, Action]]:
        scope = action.parameters
        for change, condition in self.formula(action.precondition, scope):
            yield change, action._replace(precondition=condition)
        for at, effect in enumerate(action.effects):
            yield f"lacks the effect {_bare(effect)}", action._replace(effects=_replaced(action.effects, at))
            for change, new in self._effect(effect, (*scope, *effect.variables)):
                yield change, action._replace(effects=_replaced(action.effects, at, new))
        for at, update in enumerate(action.updates):
            yield f"lacks the effect {_bare(update)}", action._replace(updates=_replaced(action.updates, at))
            for change, other in self._update(update, (*scope, *update.variables)):
                yield change, action._replace(updates=_replaced(action.updates, at, other))
        if action.cost:
            yield "costs 1 more", action._replace(cost=(*action.cost, 1))
        for at, term in enumerate(action.cost):
            for price in self._arguments(term, scope) if isinstance(term, Atom) else ():
                yield (
                    f"costs {price} in place of {term}",
                    action._replace(cost=_replaced(action.cost, at, price)),
                )

    def formula(
        self, formula: Formula, scope: _Scope, absent: Junction = TRUE
    ) -> Iterator[tuple[str, Formula]]:
        """`absent` is what stands for a dropped part: true within `and`, and false within `or`."""
        if isinstance(formula, Junction):
            if formula.op != absent.op:
                yield f"lacks the condition {write_formula(formula)}", absent
            for at, part in enumerate(formula.parts):
                for change, new in self.formula(part, scope, Junction(formula.op, ())):
                    yield change, formula._replace(parts=_replaced(formula.parts, at, new))
        elif isinstance(formula, Quantified):
            for change, body in self.formula(formula.body, (*scope, *formula.variables), absent):
                yield change, formula._replace(body=body)
        elif isinstance(formula, Not) and not isinstance(formula.part, Atom | Comparison):
            for change, part in self.formula(formula.part, scope, FALSE if absent == TRUE else TRUE):
                yield change, Not(part)
        else:
            written = write_formula(formula)
            yield f"lacks the condition {written}", absent
            for literal in self._literal(formula, scope):
                yield f"has {write_formula(literal)} in place of the condition {written}", literal

    def _literal(self, literal: Formula, scope: _Scope) -> Iterator[Formula]:
        positive = literal.part if isinstance(literal, Not) else literal
        yield positive if isinstance(literal, Not) else Not(literal)
        others: list[Formula] = []
        if isinstance(positive, Atom):
            others += self._arguments(positive, scope)
        elif isinstance(positive, Comparison):
            others += _neighbours(positive)
            others += [positive._replace(left=side) for side in self._expression(positive.left, scope)]
            others += [positive._replace(right=side) for side in self._amount(positive.right, scope)]
        yield from map(Not, others) if isinstance(literal, Not) else others

    def _effect(self, effect: Effect, scope: _Scope) -> Iterator[tuple[str, Effect]]:
        moved = [effect._replace(atom=atom) for atom in self._arguments(effect.atom, scope)]
        for new in (effect._replace(value=not effect.value), *moved):
            yield f"has the effect {_bare(new)} in place of {_bare(effect)}", new
        for change, condition in self.formula(effect.condition, scope):
            yield f"{change} for the effect {_bare(effect)}", effect._replace(condition=condition)

    def _update(self, update: Update, scope: _Scope) -> Iterator[tuple[str, Update]]:
        others = [update._replace(op=_OPPOSITES.get(update.op, update.op))]
        others += [update._replace(target=target) for target in self._arguments(update.target, scope)]
        others += [update._replace(amount=amount) for amount in self._amount(update.amount, scope)]
        for new in others:
            yield f"has the effect {_bare(new)} in place of {_bare(update)}", new
        for change, condition in self.formula(update.condition, scope):
            yield f"{change} for the effect {_bare(update)}", update._replace(condition=condition)

    def _amount(self, amount: Expression, scope: _Scope) -> Iterator[Expression]:
        if isinstance(amount, Atom | Operation):
            yield from (Operation(op, (amount, 1)) for op in "+-")
        yield from self._expression(amount, scope)

    def _expression(self, expression: Expression, scope: _Scope) -> Iterator[Expression]:
        if isinstance(expression, Atom):
            yield from self._arguments(expression, scope)
        elif isinstance(expression, Operation):
            for at, part in enumerate(expression.parts):
                for new in self._expression(part, scope):
                    yield expression._replace(parts=_replaced(expression.parts, at, new))
        else:
            yield from _moved(expression)

    def _arguments(self, atom: Atom, scope: _Scope) -> Iterator[Atom]:
        """Swaps two arguments, or swaps one for another variable, where their types are the same."""
        types = {**self._domain.constants, **dict(scope)}
        for one, other in combinations(range(len(atom.args)), 2):
            first, second = atom.args[one], atom.args[other]
            if atom.name != EQUALS and first != second and types.get(first) == types.get(second):
                yield atom.bind({first: second, second: first})
        for at, arg in enumerate(atom.args):
            for name, kinds in scope:
                if name not in atom.args and kinds == types.get(arg):
                    yield atom._replace(args=_replaced(atom.args, at, name))


def _neighbours(comparison: Comparison) -> list[Comparison]:
    """Moves the threshold in or out. `(= x 0)` is not set against `(<= x 0)`: few amounts go negative."""
    found = [comparison._replace(op=op) for op in _NEIGHBOURS[comparison.op]]
    if comparison.op != EQUALS:
        return found
    return [one for one in found if (one.right if one.op == "<=" else one.left) != 0]


def _moved(number: Number) -> list[Number]:
    """Returns the neighbours in the last digit that is written: 9 and 11 for 10, and 0.4 and 0.6 for 0.5."""
    if number == int(number):
        return [int(number) - 1, int(number) + 1]
    exact = Decimal(write_expression(number))
    step = Decimal(1).scaleb(int(exact.as_tuple().exponent))
    return [float(exact - step), float(exact + step)]


def _replaced(parts: tuple[_Part, ...], at: int, *new: _Part) -> tuple[_Part, ...]:
    return (*parts[:at], *new, *parts[at + 1 :])


def _bare(effect: Effect | Update) -> str:
    return write_effect(effect._replace(condition=TRUE, variables=()))
