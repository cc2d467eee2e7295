"""Undoes the slips of someone who writes a formula: a literal too many, the wrong sign, arguments swapped."""

from collections.abc import Iterator
from itertools import combinations

from worldgen.align.options import LIKELY_EDIT, REMOVAL, UNLIKELY_EDIT
from worldgen_planner import Atom
from worldgen_planner.model import EQUALS, TRUE, Formula, Junction, Not, Quantified


def formula_edits(formula: Formula) -> Iterator[tuple[Formula, int]]:
    """The formula with one literal, at any depth, dropped, negated or with two arguments swapped.

    Each comes with its cost. Dropping the only literal gives TRUE. An edit may be ill-typed.
    """
    if isinstance(formula, Atom):
        yield TRUE, REMOVAL
        yield Not(formula), UNLIKELY_EDIT
        for swapped in argument_swaps(formula):
            yield swapped, LIKELY_EDIT
    elif isinstance(formula, Not) and isinstance(formula.part, Atom):
        yield TRUE, REMOVAL
        yield formula.part, LIKELY_EDIT
        for swapped in argument_swaps(formula.part):
            yield Not(swapped), UNLIKELY_EDIT
    elif isinstance(formula, Not):
        for edited, cost in formula_edits(formula.part):
            yield Not(edited), cost
    elif isinstance(formula, Quantified):
        for edited, cost in formula_edits(formula.body):
            yield formula._replace(body=edited), cost
    else:
        for index, part in enumerate(formula.parts):
            for edited, cost in formula_edits(part):
                yield _with_part(formula, index, edited), cost


def argument_swaps(atom: Atom) -> Iterator[Atom]:
    """The atom with each pair of its arguments exchanged."""
    if atom.name != EQUALS:
        for left, right in combinations(dict.fromkeys(atom.args), 2):
            yield atom.bind({left: right, right: left})


def _with_part(junction: Junction, index: int, part: Formula) -> Formula:
    """The junction with another part at the index, or with none there if `part` is TRUE."""
    parts = list(junction.parts)
    if part == TRUE:
        del parts[index]
    else:
        parts[index] = part
    return parts[0] if len(parts) == 1 else junction._replace(parts=tuple(parts))
