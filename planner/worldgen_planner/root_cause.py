"""Follows a condition that can never hold back through the actions that would make it, to what they lack."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from worldgen_planner.facts import Binding
from worldgen_planner.model import (
    EQUALS,
    Action,
    Atom,
    Comparison,
    Effect,
    Formula,
    Not,
    Variable,
    all_of,
    conjuncts,
    free_variables,
    substitute,
)
from worldgen_planner.normal_form import normalise
from worldgen_planner.numeric import terms_needed, terms_read
from worldgen_planner.relaxed import Relaxed
from worldgen_planner.writer import write_formula, write_number

_MOST_CONDITIONS = 60  # that are followed back
_MOST_LINKS = 3  # that are written out
_MOST_ACHIEVERS = 3


class _Achiever(NamedTuple):
    name: str
    variables: list[Variable]
    condition: Formula
    need: Formula | str  # a part of the condition that is out of reach, or what the problem lacks


def root_cause(relaxed: Relaxed, blocked: Formula) -> str:
    """Prefers a condition that nothing makes, then one that a step only just misses, and then a circle."""
    chains, queue = {_pattern(blocked): list[str]()}, [blocked]
    followed: list[tuple[Formula, list[_Achiever]]] = []
    in_circles: set[Formula] = set()
    for condition in queue:
        chain, achievers = chains[_pattern(condition)], list(_achievers(relaxed, condition))
        if not achievers:
            return _told(chain, _why_never(relaxed, condition))
        followed.append((condition, achievers))
        for achiever in achievers:
            link = _link(achiever, achievers)
            if isinstance(achiever.need, str):
                return _told([*chain, link], "the problem has none")
            if (pattern := _pattern(achiever.need)) in chains:
                in_circles.add(pattern)
            elif len(queue) < _MOST_CONDITIONS:
                chains[pattern] = [*chain, link]
                queue.append(achiever.need)
    for condition, achievers in followed:
        for achiever in achievers:
            if miss := _near_miss(relaxed, achiever):
                return _told(chains[_pattern(condition)], miss)
    circles = [entry for entry in followed if _pattern(entry[0]) in in_circles]
    if not circles:
        return _told(chains[_pattern(queue[-1])], "that is out of reach too")
    condition, achievers = min(reversed(circles), key=lambda entry: len(_atom_of(entry[0]).args))
    start = "holds for nothing" if free_variables(condition) else "does not hold"
    circle = f"{write_formula(condition)} {start} at the start, and nothing can bring it about"
    return _told(
        chains[_pattern(condition)], f"{circle}: {_link(achievers[0], achievers)}, which needs it first"
    )


def unified(relaxed: Relaxed, action: Action, effect: Effect, literal: Formula) -> Binding | None:
    """The objects with which the effect makes the literal true. The literal's own variables match anything."""
    variables = {variable.name: variable for variable in (*action.parameters, *effect.variables)}
    atom = _atom_of(literal)
    if (effect.atom.name, effect.value) != (atom.name, atom is literal):
        return None
    pairs = [(mine, its) for mine, its in zip(effect.atom.args, atom.args, strict=True) if its[0] != "?"]
    binding = {mine: its for mine, its in pairs if mine in variables}
    is_consistent = all(binding.get(mine, mine) == its for mine, its in pairs)
    is_typed = all(its in relaxed.objects(variables[mine].types) for mine, its in binding.items())
    return binding if is_consistent and is_typed else None


def _achievers(relaxed: Relaxed, wanted: Formula) -> Iterator[_Achiever]:
    """Each action that could make a literal true, with what it lacks."""
    if not _is_literal(relaxed, wanted):
        return
    for action in relaxed.domain.actions.values():
        for effect in action.effects:
            if (binding := unified(relaxed, action, effect, wanted)) is None:
                continue
            has_values = [Comparison("=", term, term) for term in terms_needed(action)]
            condition = substitute(
                normalise(all_of(action.precondition, effect.condition, *has_values)), binding
            )
            free = [one for one in (*action.parameters, *effect.variables) if one.name not in binding]
            lacking = (" or ".join(types) for _, types in free if not relaxed.objects(types))
            costs = (term.bind(binding) for term in action.cost if isinstance(term, Atom))
            # Which part is the first to be blocked depends on their order, and either end may lead to the cause.
            orders = condition, all_of(*reversed(conjuncts(condition)))
            needs: list[Formula | str] = [f"an object of type {types}" for types in lacking]
            needs = needs or [need for order in orders if (need := relaxed.first_blocked(free, order))]
            needs = needs or [f"a value for its cost {term}" for term in costs] or [condition]
            yield from (_Achiever(action.name, free, condition, need) for need in dict.fromkeys(needs))
            break


def _near_miss(relaxed: Relaxed, achiever: _Achiever) -> str:
    """Tells of a step that lacks just one unchanging fact, as when an amount is kept in a table."""
    parts = conjuncts(achiever.condition)
    fixed = [part for part in parts if _is_literal(relaxed, part) and not relaxed.can_change(part)]
    for missed in sorted(fixed, key=lambda part: len(_atom_of(part).args)):
        others = [part for part in parts if part != missed]
        if (binding := relaxed.choice(achiever.variables, others)) is not None:
            given = " ".join(write_formula(substitute(part, binding)) for part in others)
            need = substitute(missed, binding)
            where = f", where {given}," if given else ""
            return f"{achiever.name}{where} would need {write_formula(need)}, and {_why_never(relaxed, need)}"
    return ""


def _why_never(relaxed: Relaxed, condition: Formula) -> str:
    if _is_literal(relaxed, condition):
        return f"no action makes {_atom_of(condition)} {'false' if isinstance(condition, Not) else 'true'}"
    terms = dict.fromkeys(terms_read(condition))
    ranges = [_range(relaxed, term) for term in terms if not free_variables(term)]
    return " and ".join(filter(None, ranges)) or "that can never hold"


def _range(relaxed: Relaxed, term: Atom) -> str:
    if term not in relaxed.intervals:
        return f"{term} never has a value"
    low, high = relaxed.intervals[term]
    if low == high:
        return f"{term} {'stays at' if term.name in relaxed.domain.changing_functions() else 'is'} {write_number(low)}"
    ends = [
        f"{side} {write_number(end)}" for side, end in (("below", low), ("above", high)) if math.isfinite(end)
    ]
    return f"{term} is never {' or '.join(ends)}" if ends else ""


def _told(chain: list[str], ending: str) -> str:
    if len(chain) > _MOST_LINKS:
        chain = [chain[0], f"further back {chain[-1]}"]
    return ", but ".join([*chain, ending])


def _link(achiever: _Achiever, achievers: list[_Achiever]) -> str:
    others = {other.name: other.need for other in reversed(achievers) if other.name != achiever.name}
    listed = [*reversed(others.items())][: _MOST_ACHIEVERS - 1]
    also = "".join(f" (and {name} needs {_written(need)})" for name, need in listed)
    return f"{achiever.name} would need {_written(achiever.need)}{also}"


def _written(need: Formula | str) -> str:
    if isinstance(need, Comparison) and need.left == need.right:
        return f"a value for {need.left}"
    return need if isinstance(need, str) else write_formula(need)


def _is_literal(relaxed: Relaxed, formula: Formula) -> bool:
    """Says whether it is an atom, or the negation of one, that an effect could be about."""
    atom = formula.part if isinstance(formula, Not) else formula
    return isinstance(atom, Atom) and atom.name != EQUALS and atom.name not in relaxed.derived


def _atom_of(literal: Formula) -> Atom:
    atom = literal.part if isinstance(literal, Not) else literal
    assert isinstance(atom, Atom)
    return atom


def _pattern(formula: Formula) -> Formula:
    """The formula without the names of its variables."""
    return substitute(formula, dict.fromkeys(free_variables(formula), "?"))
