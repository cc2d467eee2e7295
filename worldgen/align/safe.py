"""The safe rule for an action that has none, as in SAM (Juba, Le and Stern, 2021).

Its conditions are all the literals that held whenever the action worked, and its effects are the changes
that were seen. If the true rule is a conjunction of literals with plain effects, the safe rule allows only
steps that work, and predicts them rightly.
"""

from collections.abc import Iterable, Iterator

from worldgen.align.cases import Case, Table, indices
from worldgen.align.quantities import (
    known_terms,
    next_values,
    orders_kept,
    ranges_kept,
    split_constant,
    when_worked,
)
from worldgen.align.update_repair import with_fitted_updates
from worldgen_planner import Atom
from worldgen_planner.model import (
    EQUALS,
    Action,
    Comparison,
    Effect,
    Expression,
    Formula,
    Junction,
    Not,
    all_of,
    conjuncts,
    literals,
)


def is_blank(action: Action) -> bool:
    """Says whether the action is without a rule: it has no precondition and no effect."""
    return not action.effects and not action.updates and not conjuncts(action.precondition)


def safe_rule(table: Table) -> Action:
    """Returns the safe rule of an action that has worked at least once.

    A literal that was unknown in a step that worked is left out: no plan could have known it to hold.
    So is one that names a kind, which would shut out every kind that has not been tried.
    """
    effects, guards = lifted_effects(table)
    known = []
    for literal in always_held(table):
        ((atom, _),) = literals(literal)
        if atom.name != table.vocabulary.kind_predicate and not table.worked & ~table.truth(literal).true:
            known.append(literal)
    return table.action._replace(precondition=all_of(*known, *guards), effects=effects)


def with_safe_numbers(table: Table, safe: Action) -> Action:
    """Adds the updates that were seen, and keeps the numbers within what the successes have shown.

    Each number, and each one's next value, stays in its range, and any two stay in their order. A number that
    had one value in every case gets no range, which would tie the rule to one problem.
    """
    if not table.has_numbers:
        return safe
    safe = with_fitted_updates(table, safe)
    upcoming = [value for target, value in next_values(safe).items() if split_constant(value)[0] != target]
    changed = {update.target for update in safe.updates}
    bounded: list[Expression] = [
        one
        for one in (*known_terms(table), *upcoming)
        if one in changed or len(set(table.values(one)) - {None}) > 1
    ]

    def is_needed(order: Comparison) -> bool:
        has_range = [split_constant(side)[0] in bounded for side in (order.left, order.right)]
        lefts, rights = when_worked(table, order.left), when_worked(table, order.right)
        ranges_overlap = min(lefts) <= max(rights) and min(rights) <= max(lefts)
        return ranges_overlap if all(has_range) else any(has_range)

    ranges = [comparison for one in bounded for comparison in ranges_kept(table, one)]
    return safe._replace(
        precondition=all_of(safe.precondition, *ranges, *filter(is_needed, orders_kept(table, safe)))
    )


def always_held(table: Table) -> list[Formula]:
    """Returns the literals that were false in no step that worked, with the positive ones first."""
    atoms = table.possible_atoms()
    positive = [atom for atom in atoms if not table.truth(atom).false & table.worked]
    negative = [Not(atom) for atom in atoms if not table.truth(atom).true & table.worked]
    return [*positive, *negative]


def lifted_effects(table: Table) -> tuple[tuple[Effect, ...], list[Formula]]:
    """Returns the effects that explain the changes seen, and the guards that make them safe.

    If a step gives one object to two parameters, a change can be lifted in several ways, and an add can hide
    a delete. Other steps usually settle what happened. Where none does, a guard keeps the action to the
    situations in which the open question makes no difference.
    """
    seen = [index for index in indices(table.worked) if table.cases[index].after is not None]
    cases = [table.cases[index] for index in seen]
    added = dict.fromkeys(ways for index in seen for ways in table.lifted_changes(index, True))
    deleted = dict.fromkeys(ways for index in seen for ways in table.lifted_changes(index, False))

    may_add = [atom for atom in _union(added) if all(_is_after(table, atom, case, True) for case in cases)]
    adds = _cover(table, added, may_add)
    hidden = _hidden_by(table, adds, cases)
    may_delete = [
        atom
        for atom in _union([*deleted, *hidden])
        if all(_is_after(table, atom, case, False) or _twins(table, atom, adds, case) for case in cases)
    ]
    deletes = _cover(table, deleted, may_delete)

    guards: list[Formula] = []
    for atom in _unsettled(added, may_add):
        guards += _guard(table, atom, atom, may_add, cases)
    for atom in _unsettled(deleted, may_delete):
        guards += _guard(table, atom, Not(atom), [*may_delete, *adds], cases)
    effects = [Effect(atom, False) for atom in deletes] + [Effect(atom) for atom in adds]
    return tuple(effects), list(dict.fromkeys(guards))


def _union(changes: Iterable[tuple[Atom, ...]]) -> list[Atom]:
    return sorted({atom for ways in changes for atom in ways})


def _is_after(table: Table, atom: Atom, case: Case, value: bool) -> bool:
    """Says whether the atom may have had this value after the step."""
    ground = atom.bind(table.binding(case))
    return ground in case.unknown or (ground in (case.after or ())) == value


def _twins(table: Table, atom: Atom, others: list[Atom], case: Case) -> list[Atom]:
    """Returns the other atoms that stood for the same fact in the case."""
    binding = table.binding(case)
    return [other for other in others if other != atom and other.bind(binding) == atom.bind(binding)]


def _hidden_by(table: Table, adds: list[Atom], cases: list[Case]) -> Iterator[tuple[Atom, ...]]:
    """Yields the ways to write each fact that an add may have restored after a delete."""
    for case in cases:
        names, binding = table.names_in(case), table.binding(case)
        for add in adds:
            if add.bind(binding) in case.state:
                yield tuple(way for way in table.lift(add.bind(binding), names) if way not in adds)


def _cover(table: Table, changes: Iterable[tuple[Atom, ...]], possible: list[Atom]) -> list[Atom]:
    """Chooses a way to write each change. The changes that leave no choice come first."""

    def oddness(atom: Atom) -> tuple[int, int]:
        constants = sum(arg[0] != "?" for arg in atom.args)
        return constants, len(atom.args) - len(set(atom.args))

    chosen: set[Atom] = set()
    for ways in sorted(([way for way in ways if way in possible] for ways in changes), key=len):
        if ways and chosen.isdisjoint(ways):
            chosen.add(min(ways, key=oddness))
    return sorted(chosen)


def _unsettled(changes: Iterable[tuple[Atom, ...]], possible: list[Atom]) -> list[Atom]:
    """Returns the possible effects that were never the only explanation of a change."""
    explanations = [[way for way in ways if way in possible] for ways in changes]
    return [atom for atom in possible if [atom] not in explanations]


def _guard(table: Table, atom: Atom, idle: Formula, others: list[Atom], cases: list[Case]) -> list[Formula]:
    """Returns the condition under which an unsettled effect on the atom does not matter, if one is needed.

    It does not matter if `idle` holds already, or if the atom stands for the same fact as another effect.
    """
    coincidences: dict[Formula, None] = {}
    for case in cases:
        if (atom.bind(table.binding(case)) in case.state) != (idle == atom):
            for twin in _twins(table, atom, others, case)[:1]:
                coincidences[_equalities(atom, twin)] = None
    if not coincidences or any(not table.truth(one).false & table.worked for one in coincidences):
        return []  # the literals that always held imply it
    return [Junction("or", (idle, *coincidences))]


def _equalities(atom: Atom, twin: Atom) -> Formula:
    pairs = {tuple(sorted(pair)) for pair in zip(atom.args, twin.args, strict=True) if pair[0] != pair[1]}
    return all_of(*(Atom(EQUALS, pair) for pair in sorted(pairs)))
