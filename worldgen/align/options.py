"""The changes that a repair may make to one action, each with a cost that says how large it is."""

import heapq
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple, TypeAlias

from worldgen.align.cases import Cases, Table, indices
from worldgen_planner import Atom, State
from worldgen_planner.model import (
    EQUALS,
    TRUE,
    Action,
    Effect,
    Formula,
    Junction,
    Not,
    Quantified,
    Variable,
    all_of,
    conjuncts,
    free_variables,
    literals,
)

# One case is enough for a change that costs less than leaving the case unexplained.
UNEXPLAINED = 100
REMOVAL = 60
_EDIT = 54  # less than a removal: a literal with its arguments swapped is likelier wrong than needless
_ADDITION = 70
_COMPOUND = 110
_FOR_A_CONSTANT = 12

_MOST_CONFLICTS = 2  # of many cases an option may contradict this many, or a tenth: they may be wrong
_MOST_LITERALS_PAIRED = 120
_MOST_DISJUNCTIONS = 60
_MOST_CASES_LIFTED = 4  # of those that go wrong alike

Part: TypeAlias = Formula | Effect


class Option(NamedTuple):
    part: Part
    cost: int
    replaces: Part | None = None


def condition_options(table: Table, action: Action) -> list[Option]:
    present = conjuncts(action.precondition)
    singles = literals_of(table)
    truths = {literal: table.truth(literal) for literal in singles}
    unmet = table.truth(action.precondition).false
    options = [Option(literal, _ADDITION + _oddness(table, action, literal)) for literal in singles]
    for part in present:
        if broken := table.truth(part).false & table.worked:
            options += [Option(new, cost, part) for new, cost in _edits(part) if new != TRUE]
            options += [
                Option(Junction("or", (part, literal)), _COMPOUND + _oddness(table, action, literal), part)
                for literal in singles
                if truths[literal].true & broken
            ]
        elif not isinstance(part, Atom) and table.refused & ~unmet:
            options += [Option(new, cost, part) for new, cost in _edits(part) if new != TRUE]
    options += _disjunctions(
        table, action, singles, table.refused if unmet & table.worked else table.refused & ~unmet
    )
    cheapest: dict[object, Option] = {}
    for option in sorted(options, key=lambda option: option.cost):
        assert not isinstance(option.part, Effect)
        true, false = table.truth(option.part)
        conflicts = table.worked & (~true if table.about(option.part) else false)
        can_help = option.replaces or false & table.refused or table.about(option.part)
        if can_help and option.part not in present and _are_few(conflicts, table):
            behaviour = option.part if table.about(option.part) else false
            cheapest.setdefault((behaviour, option.replaces), option)
    return _undominated(table, list(cheapest.values()))


def effect_options(table: Table, action: Action, errors: dict[int, State]) -> list[Option]:
    """`errors` holds the atoms that the action's effects get wrong in each case."""
    options = []
    wrong = {atom.name for atoms in errors.values() for atom in atoms}
    singles = literals_of(table)
    for effect in action.effects:
        if effect.atom.name in wrong:
            options += [
                Option(new, cost, effect) for new, cost in _effect_edits(table, action, effect, singles)
            ]
    lifted: dict[Effect, None] = {}
    alike: dict[tuple[tuple[str, bool], ...], list[int]] = {}  # by the predicates that go wrong, and how
    for index in sorted(errors, key=lambda index: len(errors[index])):
        wrongs = {(atom.name, atom in (table.cases[index].after or ())) for atom in errors[index]}
        alike.setdefault(tuple(sorted(wrongs)), []).append(index)
    for index in (index for group in alike.values() for index in group[:_MOST_CASES_LIFTED]):
        for atom in sorted(errors[index]):
            lifted |= dict.fromkeys(_effects_setting(table, atom, index))
    for effect in lifted:
        cost = _ADDITION + _oddness(table, action, effect.atom) + 20 * len(effect.variables)
        if effect.condition != TRUE:
            options.append(Option(effect, cost + _COMPOUND - _ADDITION))
        elif _are_few(_conflicts(table, action, effect), table):
            options.append(Option(effect, cost))
        else:
            options += _conditioned(table, action, effect, singles, errors)
    return [
        option
        for option in dict.fromkeys(options)
        if isinstance(option.part, Effect)
        and option.part not in action.effects
        and _are_few(_conflicts(table, action, option.part), table)
    ]


def literals_of(table: Table) -> list[Formula]:
    return [literal for atom in table.atoms() for literal in (atom, Not(atom))]


def negated(formula: Formula) -> Formula:
    return formula.part if isinstance(formula, Not) else Not(formula)


def _undominated(table: Table, cheapest_first: list[Option]) -> list[Option]:
    """Without each new condition that explains no more, and contradicts no less, than a cheaper one."""
    kept, falses = [], list[Cases]()
    for option in cheapest_first:
        assert not isinstance(option.part, Effect)
        false = table.truth(option.part).false
        if option.replaces or table.about(option.part):
            kept.append(option)
        elif all(false & ~other & table.refused or other & ~false & table.worked for other in falses):
            kept.append(option)
            falses.append(false)
    return kept


def _disjunctions(table: Table, action: Action, singles: list[Formula], in_question: Cases) -> list[Option]:
    """Those that explain the most refusals for their cost. Neither literal may hold always on its own."""
    falses = {literal: table.truth(literal).false for literal in singles}
    oddness = {literal: _oddness(table, action, literal) for literal in singles}
    useful = sorted((one for one in singles if falses[one] & in_question), key=oddness.__getitem__)
    useful = [one for one in useful if not table.worked or table.worked & ~table.truth(one).true]
    worth: dict[Option, float] = {}
    for left, right in combinations(useful[:_MOST_LITERALS_PAIRED], 2):
        false = falses[left] & falses[right]
        if (explained := (false & in_question).bit_count()) > 1 and _are_few(false & table.worked, table):
            either = Junction("or", (right, left))
            # Of two that fit alike, prefer one that is about one thing, and one that is known to have held.
            unconfirmed = bool(table.worked & ~table.truth(either).true)
            doubts = (free_variables(left) != free_variables(right)) + unconfirmed
            option = Option(either, _COMPOUND + oddness[left] + oddness[right] + 3 * doubts)
            worth[option] = (explained - (false & table.worked).bit_count()) / option.cost
    return heapq.nlargest(_MOST_DISJUNCTIONS, worth, key=worth.__getitem__)


def _oddness(table: Table, action: Action, literal: Formula) -> int:
    """Breaks ties between literals that fit alike, for the sort that preconditions usually hold."""
    ((atom, positive),) = literals(literal)
    undone = any(effect.atom == atom and effect.value != positive for effect in action.effects)
    constants = sum(arg[0] != "?" for arg in atom.args)
    is_kind_level = atom.name in table.vocabulary.kind_level
    return _FOR_A_CONSTANT * constants + 4 * (not undone) + 2 * (not positive) + is_kind_level


def _are_few(conflicts: Cases, table: Table) -> bool:
    worked = table.worked.bit_count()
    return not conflicts or conflicts.bit_count() <= min(worked // 6, max(_MOST_CONFLICTS, worked // 10))


def _edits(formula: Formula) -> Iterator[tuple[Formula, int]]:
    """The formula with one literal, at any depth, dropped, negated or with two arguments swapped."""
    if isinstance(formula, Atom):
        yield TRUE, REMOVAL
        yield Not(formula), REMOVAL + 5
        yield from ((swapped, _EDIT) for swapped in _swaps(formula))
    elif isinstance(formula, Not) and isinstance(formula.part, Atom):
        yield TRUE, REMOVAL
        yield formula.part, _EDIT
        yield from ((Not(swapped), REMOVAL + 5) for swapped in _swaps(formula.part))
    elif isinstance(formula, Not):
        yield from ((Not(new), cost) for new, cost in _edits(formula.part))
    elif isinstance(formula, Quantified):
        yield from ((formula._replace(body=new), cost) for new, cost in _edits(formula.body))
    else:
        for index, part in enumerate(formula.parts):
            for new, cost in _edits(part):
                kept = (*formula.parts[:index], *[new] * (new != TRUE), *formula.parts[index + 1 :])
                yield kept[0] if len(kept) == 1 else formula._replace(parts=kept), cost


def _swaps(atom: Atom) -> Iterator[Atom]:
    if atom.name != EQUALS:
        for left, right in combinations(dict.fromkeys(atom.args), 2):
            yield atom.bind({left: right, right: left})


def _effect_edits(
    table: Table, action: Action, effect: Effect, singles: list[Formula]
) -> Iterator[tuple[Effect, int]]:
    yield effect._replace(value=not effect.value), _EDIT + 8 * effect.value
    yield from ((effect._replace(atom=atom), _EDIT) for atom in _swaps(effect.atom))
    yield from ((effect._replace(condition=new), cost) for new, cost in _edits(effect.condition))
    if conflicts := _conflicts(table, action, effect):
        cost = _COMPOUND if effect.condition == TRUE and not effect.variables else _ADDITION
        excluding = [literal for literal in singles if not conflicts & ~table.truth(literal).false]
        for literal in [*excluding, *_literals_on(table, action, effect.variables)]:
            yield (
                effect._replace(condition=all_of(effect.condition, literal)),
                cost + _oddness(table, action, literal),
            )


def _literals_on(table: Table, action: Action, variables: tuple[Variable, ...]) -> Iterator[Formula]:
    """Those that tie one of an effect's own variables to nothing or to one parameter."""
    types = dict((*action.parameters, *variables))
    for variable, _ in variables:
        pairs = [
            pair for other in types if other != variable for pair in ((variable, other), (other, variable))
        ]
        for name, slots in table.domain.predicates.items():
            for args in [(variable,), *pairs]:
                if len(args) == len(slots) and all(
                    table.domain.supertypes(*types[arg]) & set(slot.types)
                    for arg, slot in zip(args, slots, strict=True)
                ):
                    yield from (Atom(name, args), Not(Atom(name, args)))


def _effects_setting(table: Table, atom: Atom, index: int) -> Iterator[Effect]:
    """An object that the step does not name becomes a variable of a `forall`."""
    case = table.cases[index]
    names, value = table.names_in(case), atom in (case.after or ())
    yield from (Effect(lifted, value) for lifted in table.lift(atom, names))
    for arg, slot in zip(atom.args, table.domain.predicates[atom.name], strict=True):
        if arg not in case.step.args:
            variables = (Variable("?other", slot.types),)
            for lifted in table.lift(atom, {**names, arg: ["?other"]}):
                yield Effect(lifted, value, TRUE, variables)
                state, known = sorted(case.state), {**names, arg: ["?other"]}
                for tie in (tie for fact in state if arg in fact.args for tie in table.lift(fact, known)):
                    yield Effect(lifted, value, tie, variables)


def _conditioned(
    table: Table, action: Action, effect: Effect, singles: list[Formula], errors: dict[int, State]
) -> Iterator[Option]:
    """The effect under each literal that tells the cases that need it from those that it would spoil."""
    conflicts = _conflicts(table, action, effect)
    needed = sum(1 << index for index, atoms in errors.items() if atoms & table.touched(effect, index))
    for literal in singles:
        true, false = table.truth(literal)
        if not (conflicts & ~false or needed & ~conflicts & ~true):
            yield Option(effect._replace(condition=literal), _COMPOUND + _oddness(table, action, literal))


def _conflicts(table: Table, action: Action, effect: Effect) -> Cases:
    """The cases that speak against the effect. An add of the action's own may undo a delete."""
    found = 0
    for index in indices(table.worked):
        if (after := (case := table.cases[index]).after) is not None:
            touched = table.touched(effect, index) - case.unknown
            if effect.value:
                found |= bool(touched - after) << index
            elif kept := touched & after & case.state:
                adds = (table.touched(other, index) for other in action.effects if other.value)
                found |= bool(kept.difference(*adds)) << index
    return found
