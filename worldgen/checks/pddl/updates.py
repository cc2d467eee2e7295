"""What an action's updates do to the numbers of an unknown state, and when that is undefined."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations_with_replacement
from typing import TYPE_CHECKING, NamedTuple

import z3

from worldgen.checks.pddl.amounts import Amount, Term
from worldgen_planner.model import Update

if TYPE_CHECKING:
    from worldgen.checks.pddl.logic import SymbolicState

_SCALINGS = {"scale-up": "*", "scale-down": "/"}
_SIGNS = {"increase": 1, "decrease": -1}


class _Instance(NamedTuple):
    """An update, with a term for each of its variables."""

    bound: list[Term]  # those terms that a quantifier has yet to bind
    happens: Term
    target: list[Term]  # the function's arguments
    result: Amount  # what an increase or decrease adds, or the value that any other update gives


class SymbolicUpdates:
    def __init__(
        self, state: "SymbolicState", updates: Sequence[Update], binding: Mapping[str, Term]
    ) -> None:
        self._state, self._universe = state, state.universe
        self._updates, self._binding = updates, binding

    def requirements(self) -> Iterator[Term]:
        """Yields what must hold for the updates to have a result."""
        universe = self._universe
        for update in self._updates:
            bound, happens, target, result = self._instance(update)
            defined = [result.defined]
            if update.op in _SIGNS:
                defined.append(
                    universe.arithmetic.in_range(self.after(update.target.name, target).millionths)
                )
            yield universe.for_all(bound, z3.Implies(happens, universe.all_of(defined)))
        for first, second in combinations_with_replacement(self._updates, 2):
            shifts = (first.op in _SIGNS) + (second.op in _SIGNS)
            if first.target.name == second.target.name and shifts < 2:
                one, other = self._instance(first), self._instance(second)
                meet = z3.And(one.happens, other.happens, self._same(one.target, other.target))
                agree = z3.And(shifts == 0, one.result.millionths == other.result.millionths)
                yield universe.for_all([*one.bound, *other.bound], z3.Implies(meet, agree))

    def after(self, name: str, args: Sequence[Term]) -> Amount:
        """Returns the function's next value, given that the requirements hold."""
        universe, (defined, amount) = self._universe, self._state.number(name, args)
        for update in self._updates:
            if (update.target.name, len(update.target.args)) != (name, len(args)):
                continue
            bound, happens, target, result = self._instance(update, args)
            hits = z3.And(happens, self._same(target, args))
            total = universe.total(bound, z3.If(hits, result.millionths, 0))
            if update.op in _SIGNS:
                amount = amount + total
            else:  # all instances that hit agree, so their mean is the value
                value = total / universe.total(bound, z3.If(hits, 1, 0)) if bound else result.millionths
                is_set = universe.exists(bound, hits)
                defined, amount = z3.Or(is_set, defined), z3.If(is_set, value, amount)
        return Amount(defined, amount)

    def _instance(self, update: Update, args: Sequence[Term] = ()) -> _Instance:
        """Given the target's arguments, a variable that is among them needs no quantifier."""
        state, universe = self._state, self._universe
        places = dict(zip(update.target.args, args, strict=False))
        bound = {name: universe.variable() for name, _ in update.variables if name not in places}
        own = {name: bound[name] if name in bound else places[name] for name, _ in update.variables}
        binding = {**self._binding, **own}
        typed = universe.fits(state.domain, list(own.values()), update.variables)
        result = state.value(update.amount, binding)
        if update.op in _SIGNS:
            defined = z3.And(result.defined, state.value(update.target, binding).defined)
            result = Amount(defined, _SIGNS[update.op] * result.millionths)
        elif update.op in _SCALINGS:
            result = universe.arithmetic.calculate(
                _SCALINGS[update.op], state.value(update.target, binding), result
            )
        happens = z3.And(typed, state.holds(update.condition, binding))
        return _Instance(list(bound.values()), happens, state.terms(update.target, binding), result)

    def _same(self, ours: Sequence[Term], theirs: Sequence[Term]) -> Term:
        return self._universe.all_of(one == other for one, other in zip(ours, theirs, strict=True))
