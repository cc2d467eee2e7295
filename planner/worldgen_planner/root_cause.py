"""Follows a condition that can never hold back through the actions that would make it, to what they lack."""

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
    comparisons,
    conjuncts,
    free_variables,
    substitute,
)
from worldgen_planner.relaxed import Relaxed, full_condition
from worldgen_planner.shortfall import why_short, write_need
from worldgen_planner.writer import write_formula

_MOST_CONDITIONS = 60  # that are followed back
_MOST_LINKS = 3  # that are written out
_MOST_ACHIEVERS = 3
_NEVER, _NEAR_MISS, _CIRCLE, _COMPOUND = range(4)  # the kinds of cause, the most telling first


class _Achiever(NamedTuple):
    name: str
    is_dead: bool  # no step of the action is ever applicable
    variables: list[Variable]
    condition: Formula
    need: Formula | str  # a part of the condition that is out of reach, or what the problem lacks


class _Cause(NamedTuple):
    """The least is the best: an action that is never applicable at all says more than a single step."""

    is_of_one_step: bool
    kind: int
    text: str


def root_cause(relaxed: Relaxed, blocked: Formula) -> str:
    causes = list(_causes(relaxed, blocked))
    return min(causes, key=lambda cause: cause[:2]).text if causes else "that is out of reach"


def _causes(relaxed: Relaxed, blocked: Formula) -> Iterator[_Cause]:
    """Goes back breadth first. Each condition comes with the conditions and links that led to it."""
    queue: list[tuple[Formula, list[Formula], list[str], bool]] = [(blocked, [], [], True)]
    seen = {_pattern(blocked)}
    for condition, before, chain, is_dead in queue:
        achievers = list(_achievers(relaxed, condition))
        if not achievers:
            is_plain = isinstance(condition, Comparison) or _is_literal(relaxed, condition)
            yield _Cause(
                not is_dead, _NEVER if is_plain else _COMPOUND, _told(chain, _why_never(relaxed, condition))
            )
        for achiever in achievers:
            link, path = _link(achiever, achievers), [*before, _pattern(condition)]
            if isinstance(achiever.need, str):
                yield _Cause(False, _NEVER, _told([*chain, link], "the problem has none"))
                continue
            if miss := _near_miss(relaxed, achiever):
                yield _Cause(not achiever.is_dead, _NEAR_MISS, _told(chain, miss))
            if _pattern(achiever.need) in path:
                start = "holds for nothing" if free_variables(condition) else "does not hold"
                circle = f"{write_formula(condition)} {start} at the start, and nothing can bring it about"
                yield _Cause(
                    not achiever.is_dead, _CIRCLE, _told(chain, f"{circle}: {link}, which needs it first")
                )
            elif _pattern(achiever.need) not in seen and len(queue) < _MOST_CONDITIONS:
                seen.add(_pattern(achiever.need))
                queue.append((achiever.need, path, [*chain, link], achiever.is_dead))


def unified(relaxed: Relaxed, action: Action, effect: Effect, literal: Formula) -> Binding | None:
    """The objects with which the effect makes the literal true."""
    atom = _atom_of(literal)
    is_same_way = effect.value == (atom is literal)
    return relaxed.unify(effect.atom, (*action.parameters, *effect.variables), atom) if is_same_way else None


def _achievers(relaxed: Relaxed, wanted: Formula) -> Iterator[_Achiever]:
    """Each action that could make a literal true, with what it lacks."""
    for action in relaxed.domain.actions.values() if _is_literal(relaxed, wanted) else ():
        for effect in action.effects:
            if (binding := unified(relaxed, action, effect, wanted)) is not None:
                yield from _lacks(relaxed, action, effect, binding)
                break


def _lacks(relaxed: Relaxed, action: Action, effect: Effect, binding: Binding) -> Iterator[_Achiever]:
    condition = full_condition(action, effect.condition)
    free, needs = [*action.parameters, *effect.variables], list[Formula | str]()
    needs += [f"an object of type {' or '.join(types)}" for _, types in free if not relaxed.objects(types)]
    if is_dead := relaxed.choice(free, [condition]) is None:
        plain = (part for part in conjuncts(condition) if _is_literal(relaxed, part))
        needs += [part for part in plain if relaxed.choice(free, [part]) is None]
    else:
        condition, free = substitute(condition, binding), [one for one in free if one.name not in binding]
    # Which part is the first to be blocked depends on their order, and either end may lead to the cause.
    orders = condition, all_of(*reversed(conjuncts(condition)))
    needs = needs[:1] or [part for order in orders if (part := relaxed.first_blocked(free, order))]
    needs = needs or [
        f"a value for its cost {term.bind(binding)}" for term in action.cost if isinstance(term, Atom)
    ]
    for need in dict.fromkeys(needs or [condition]):
        yield _Achiever(action.name, is_dead, free, condition, need)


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
    return why_short(relaxed, condition) or "that can never hold"


def _told(chain: list[str], ending: str) -> str:
    if len(chain) > _MOST_LINKS:
        chain = [chain[0], f"further back {chain[-1]}"]
    return ", but ".join([*chain, ending])


def _link(achiever: _Achiever, achievers: list[_Achiever]) -> str:
    others = {other.name: other.need for other in reversed(achievers) if other.name != achiever.name}
    listed = [*reversed(others.items())][: _MOST_ACHIEVERS - 1]
    also = "".join(f" (and {name} needs {_written(need)})" for name, need in listed)
    is_one_case = isinstance(achiever.need, Comparison) and achiever.need not in comparisons(
        achiever.condition
    )
    return f"{achiever.name} would need{', for example,' * is_one_case} {_written(achiever.need)}{also}"


def _written(need: Formula | str) -> str:
    return need if isinstance(need, str) else write_need(need)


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
