"""The changes to an action's effects that are worth weighing, given its cases."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import TypeAlias

from worldgen.align.cases import Cases, Table, indices
from worldgen.align.comparison_options import inner_edits
from worldgen.align.edits import argument_swaps, formula_edits
from worldgen.align.lifting import lifted_effects, literals_about
from worldgen.align.options import (
    ADDITION,
    COMPOUND,
    LIKELY_EDIT,
    Option,
    candidate_literals,
    could_be_noise,
    prior_cost,
)
from worldgen.align.validity import is_valid_effect
from worldgen_planner import Atom, State
from worldgen_planner.model import TRUE, Action, Effect, Formula, all_of, conjuncts

_PER_VARIABLE = 20  # of a new `forall`
_ADD_TO_DELETE = 62  # a forgotten `not` is rarer than a stray one

_Costed: TypeAlias = tuple[Effect, int]


def effect_options(table: Table, action: Action, errors: Mapping[int, State]) -> list[Option]:
    """Edits of the present effects, and new effects.

    `errors` holds, by the index of a case, the atoms whose next value the action gets wrong.
    """
    literals = candidate_literals(table, action)
    lifted = lifted_effects(table, action, errors)
    wrong_predicates = {atom.name for atoms in errors.values() for atom in atoms}
    options = []
    for effect in action.effects:
        if effect.atom.name in wrong_predicates:
            edits = [*_edits(table, action, effect, literals), *_misnamings(effect, literals, lifted)]
            options += [Option(new, cost, effect) for new, cost in edits if _is_plausible(table, action, new)]
    for effect in lifted:
        additions = _additions(table, action, effect, literals, errors)
        options += [Option(new, cost) for new, cost in additions if _is_plausible(table, action, new)]
    return list(dict.fromkeys(options))


def _is_plausible(table: Table, action: Action, effect: Effect) -> bool:
    """Whether the effect is new to the action, is valid PDDL, and contradicts few cases."""
    return (
        effect not in action.effects
        and is_valid_effect(table, action.parameters, effect)
        and could_be_noise(table, _conflicts(table, action, effect))
    )


def _edits(table: Table, action: Action, effect: Effect, literals: list[Formula]) -> Iterator[_Costed]:
    """The effect negated, with two arguments swapped, or with its condition edited or narrowed."""
    yield effect._replace(value=not effect.value), _ADD_TO_DELETE if effect.value else LIKELY_EDIT
    for atom in argument_swaps(effect.atom):
        yield effect._replace(atom=atom), LIKELY_EDIT
    for condition, cost in formula_edits(effect.condition, partial(inner_edits, table, action)):
        yield effect._replace(condition=condition), cost
    if conflicts := _conflicts(table, action, effect):
        cost = COMPOUND if effect.condition == TRUE and not effect.variables else ADDITION
        excluding = [literal for literal in literals if not conflicts & ~table.truth(literal).false]
        for literal in [*excluding, *literals_about(table, action, effect.variables)]:
            narrowed = effect._replace(condition=all_of(effect.condition, literal))
            yield narrowed, cost + prior_cost(table, action, literal)


def _misnamings(effect: Effect, literals: list[Formula], lifted: list[Effect]) -> Iterator[_Costed]:
    """A conditional effect that sets another atom, or whose condition names another constant or kind."""
    if effect.condition == TRUE:
        return
    for other in lifted:
        if other.condition == TRUE and len(other.variables) <= len(effect.variables):
            own_names = {
                new.name: old.name for new, old in zip(other.variables, effect.variables, strict=False)
            }
            if other.value == effect.value:
                yield effect._replace(atom=other.atom.bind(own_names)), ADDITION
    parts = conjuncts(effect.condition)
    atoms = [literal for literal in literals if isinstance(literal, Atom)]
    for index, part in enumerate(parts):
        if isinstance(part, Atom):
            for renamed in _with_other_constants(part, atoms):
                condition = all_of(*parts[:index], renamed, *parts[index + 1 :])
                yield effect._replace(condition=condition), LIKELY_EDIT


def _with_other_constants(atom: Atom, seen: list[Atom]) -> Iterator[Atom]:
    """The atom with one constant replaced by one that has been seen in that place."""
    for place, arg in enumerate(atom.args):
        others = {other.args[place] for other in seen if other.name == atom.name}
        for other in sorted(others):
            if not arg.startswith("?") and not other.startswith("?"):
                yield atom.bind({arg: other})


def _additions(
    table: Table, action: Action, effect: Effect, literals: list[Formula], errors: Mapping[int, State]
) -> Iterator[_Costed]:
    """The new effect; and if cases speak against it, the effect under each literal that leaves those out."""
    base = ADDITION if effect.condition == TRUE else COMPOUND
    yield effect, base + prior_cost(table, action, effect.atom) + _PER_VARIABLE * len(effect.variables)
    if effect.condition != TRUE:
        return
    conflicts = _conflicts(table, action, effect)
    if conflicts.bit_count() < 2 and could_be_noise(table, conflicts):
        return  # some literal would single out any one wrong record
    mended = sum(1 << index for index, atoms in errors.items() if atoms & table.touched(effect, index))
    for literal in literals:
        true, false = table.truth(literal)
        false_where_it_harms = not conflicts & ~false
        true_where_it_helps = not mended & ~conflicts & ~true
        if false_where_it_harms and true_where_it_helps:
            yield effect._replace(condition=literal), COMPOUND + prior_cost(table, action, literal)


def _conflicts(table: Table, action: Action, effect: Effect) -> Cases:
    """The cases that speak against the effect: an atom that it sets had the other value afterwards."""
    found = 0
    for index in indices(table.worked):
        case = table.cases[index]
        if case.after is None:
            continue
        touched = table.touched(effect, index) - case.unknown
        if effect.value:
            wrong = touched - case.after
        elif wrong := touched & case.state & case.after:  # an add of the action's own may undo a delete
            wrong = wrong.difference(*(table.touched(add, index) for add in action.effects if add.value))
        if wrong:
            found |= 1 << index
    return found
