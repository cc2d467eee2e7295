"""New comparisons that would explain an action's refusals, and edits of those that it has.

The successes settle a threshold only from one side. So beside the tightest one, each comparison is offered
with no constant at all, as in "the load stays within the capacity", which costs less.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple, TypeAlias

import numpy as np

from worldgen.align.cases import Cases, Table, indices
from worldgen.align.edits import leaf_edits
from worldgen.align.options import ADDITION, LIKELY_EDIT, UNLIKELY_EDIT
from worldgen.align.quantities import (
    SIGNS,
    gap,
    is_guard,
    known_terms,
    moved,
    next_values,
    plus,
    split_constant,
    tightest,
    when_worked,
)
from worldgen_planner import Atom
from worldgen_planner.model import (
    Action,
    Comparison,
    Expression,
    Formula,
    Number,
    Operation,
    all_of,
    conjuncts,
    terms,
)

_NEW = ADDITION + 8  # a literal that explains as much is the likelier cause
_UNPROVOKED = 20  # for editing a comparison that no success contradicts: a literal may be what is missing
_NO_GUARD = 4  # for a bound that the action does not move towards
_STRICT, _EQUALITY = 1, 2
_PER_CONSTANT = 2  # among the arguments
_TELLING_EQUALITY = 3  # the successes after which it is no accident that two numbers were always equal
_MOST_TERMS_SUMMED = 12
_MOST_SHAPES = 40  # of the cheapest, and as many of those that explain the most
_MOST_THRESHOLDS = 12  # for a comparison inside a formula
_STRICTNESS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}

Costed: TypeAlias = tuple[Comparison, int]


class _Shape(NamedTuple):
    """The two sides of a comparison, with what it costs as it is, and with a fitted constant."""

    left: Expression
    right: Expression
    cost: int
    fitted_cost: int


def new_comparisons(table: Table, action: Action, to_explain: Cases) -> Iterator[Costed]:
    """Yields comparisons that held whenever the action worked, and not in some of these refusals."""
    for left, right, cost, fitted_cost in _promising(table, list(_shapes(table, action)), to_explain):
        constants = sum(arg[0] != "?" for term in (*terms(left), *terms(right)) for arg in term.args)
        for op in (">=", "<=", ">", "<", "="):
            plain = Comparison(op, left, right)
            extra = _PER_CONSTANT * constants + _STRICT * (op in ("<", ">"))
            if op == "=":
                extra += _EQUALITY if table.worked.bit_count() >= _TELLING_EQUALITY else 2 * _NO_GUARD
            elif not is_guard(table, plain):
                extra += _NO_GUARD
            may_fit = op != "=" or (isinstance(left, Atom) and right == 0)
            for comparison, price in (
                (plain, cost),
                (tightest(table, plain) if may_fit else None, fitted_cost),
            ):
                false = table.truth(comparison).false if comparison else 0
                if comparison and false & to_explain and not false & table.worked:
                    yield _simplified(comparison), _NEW + price + extra


def conjunct_edits(table: Table, action: Action, old: Comparison) -> Iterator[Costed]:
    """Yields the edits of a comparison that is a conjunct of the precondition.

    With no refusal to go by, a threshold is moved as far as the successes show. It gives way to the
    comparison's removal only if most of them contradict it, and the action does not move towards it.
    """
    rest = all_of(*(part for part in conjuncts(action.precondition) if part != old))
    needing_it = table.refused & ~table.truth(rest).false
    conflicts = (table.truth(old).false & table.worked).bit_count()
    is_credible = is_guard(table, old) or 2 * conflicts < table.worked.bit_count()
    edits = list(_slips(table, action, old))
    if fitted := tightest(table, old):
        edits.append((fitted, LIKELY_EDIT + 3))
    for new, cost in edits:
        if not conflicts and new != old._replace(op=_STRICTNESS.get(old.op, old.op)):
            cost += _UNPROVOKED
        keeps_direction = SIGNS.get(new.op) == SIGNS.get(old.op)
        needs_no_refusal = terms(gap(new)) == terms(gap(old)) and (
            is_credible if keeps_direction else is_guard(table, new)
        )
        if needs_no_refusal or table.truth(new).false & needing_it:
            yield new, cost


def inner_edits(table: Table, action: Action, old: Comparison) -> Iterator[tuple[Formula, int]]:
    """Yields the edits of a comparison that may be false when the action works, as in a `when`."""
    yield from _slips(table, action, old)
    op = old.op if old.op.endswith("=") else f"{old.op}="
    for value in sorted(set(when_worked(table, gap(old))), key=abs)[:_MOST_THRESHOLDS]:
        yield moved(old._replace(op=op), value), UNLIKELY_EDIT


def _slips(table: Table, action: Action, old: Comparison) -> Iterator[Costed]:
    """Yields the edits that fit no constant: another operator or function, or one of its amounts."""
    for op in ("<=", ">=", "=", "<", ">"):
        yield old._replace(op=op), LIKELY_EDIT + (op != _STRICTNESS.get(old.op)) + (op in ("<", ">"))
    for left in leaf_edits(table, action, old.left):
        yield old._replace(left=left), LIKELY_EDIT + 2
    for right in leaf_edits(table, action, old.right):
        yield old._replace(right=right), LIKELY_EDIT + 2
    if isinstance(old.left, Atom) and (value := next_values(action).get(old.left)):
        yield _simplified(old._replace(left=value)), LIKELY_EDIT + 2


def _shapes(table: Table, action: Action) -> Iterator[_Shape]:
    known, upcoming = known_terms(table), next_values(action)
    for value in upcoming.values():
        yield _Shape(value, 0, 0, 8)
        yield from (_Shape(value, term, 1, 16) for term in known if term not in terms(value))
    yield from (_Shape(term, 0, 1, 7) for term in known)
    changed = {update.target for update in action.updates}
    for left, right in combinations(sorted(known, key=lambda term: term not in changed), 2):
        yield _Shape(left, right, 2, 14)
        yield _Shape(Operation("+", (left, right)), 0, 10, 17)
    for left, right in combinations(known if len(known) <= _MOST_TERMS_SUMMED else (), 2):
        total = Operation("+", (left, right))
        yield from (_Shape(total, term, 9, _NEW + 12) for term in known if term not in (left, right))


def _promising(table: Table, shapes: list[_Shape], to_explain: Cases) -> list[_Shape]:
    """Keeps a few of the shapes in which refusals lie outside the range of the successes."""
    if not (shapes and table.worked and to_explain):
        return []
    sides = {side for shape in shapes for side in shape[:2]}
    columns = {side: np.array(table.values(side), dtype=np.float64) for side in sides}  # None becomes NaN
    gaps = np.array([columns[shape.left] - columns[shape.right] for shape in shapes])
    worked, refused = gaps[:, list(indices(table.worked))], gaps[:, list(indices(to_explain))]
    low, high = np.fmin.reduce(worked, axis=1)[:, None], np.fmax.reduce(worked, axis=1)[:, None]
    counts = ((refused < low) | (refused > high)).sum(axis=1).tolist()
    explained = {shape: count for shape, count in zip(shapes, counts, strict=True) if count}
    cheapest = sorted(explained, key=lambda shape: shape.cost)
    best = sorted(cheapest, key=lambda shape: -explained[shape])
    return list(dict.fromkeys([*cheapest[:_MOST_SHAPES], *best[:_MOST_SHAPES]]))


def _simplified(comparison: Comparison) -> Comparison:
    """Writes `(>= (- x 8) 0)` as `(>= x 8)`."""
    op, left, right = comparison
    rest, constant = split_constant(left)
    return Comparison(op, rest, plus(right, -constant)) if isinstance(right, Number) else comparison
