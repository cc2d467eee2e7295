"""Finds groups of facts of which at most one is true at a time, or would be but for one slip in one action.

This is Helmert's invariant synthesis (Concise finite-domain representations for PDDL planning tasks, 2009):
a group grows until each action that adds one of its facts also needs and deletes another. Here, one action
may lack either the delete or the condition. Groups are only guesses, so Helmert's test for an action that
adds two facts is left out.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from worldgen_planner.model import TRUE, Atom, Domain, Not, all_of, conjuncts

MAX_GROUPS = 20_000  # that are tried
MAX_PARTS = 6


class Part(NamedTuple):
    """A predicate in a group. The group is about the objects at `keys`; one other argument may vary."""

    name: str
    keys: tuple[int, ...]

    def key(self, atom: Atom) -> tuple[str, ...]:
        return tuple(atom.args[position] for position in self.keys)


class Addition(NamedTuple):
    """An effect that makes a fact true, with what is sure to go with it."""

    action: str
    added: Atom
    needed: Sequence[Atom]
    deleted: Sequence[Atom]
    also_added: Sequence[Atom]
    is_guarded: bool  # it needs a fact to be false and makes it true, or it clears a whole predicate


class Slip(NamedTuple):
    addition: Addition
    source: Atom  # the fact that should give way to the added one
    parts: tuple[Part, Part]  # of the source, and of the added fact


class Group(NamedTuple):
    parts: frozenset[Part]
    slip: Slip | None = None


def additions(domain: Domain) -> list[Addition]:
    fluents, found = domain.fluents(), []
    for action in domain.actions.values():
        for effect in (effect for effect in action.effects if effect.value):
            conditions = conjuncts(all_of(action.precondition, effect.condition))
            needed = [part for part in conditions if isinstance(part, Atom) and part.name in fluents]
            beside = [other for other in action.effects if other.condition in (TRUE, effect.condition)]
            added = [other.atom for other in beside if other.value]
            deleted = [other.atom for other in beside if not other.value]
            is_once = any(
                Not(atom) in conditions and atom != effect.atom and {*atom.args} < {*effect.atom.args, ""}
                for atom in added
            )
            clears = any(
                other.variables and not other.value and other.variables != effect.variables
                for other in action.effects
                if other.atom.name == effect.atom.name
            )
            if effect.atom not in needed:
                found.append(Addition(action.name, effect.atom, needed, deleted, added, is_once or clears))
    return found


def mutex_groups(domain: Domain) -> Iterator[Group]:
    """Yields the smallest groups first."""
    adding: dict[str, list[Addition]] = {}
    for addition in additions(domain):
        adding.setdefault(addition.added.name, []).append(addition)
    queue = deque(
        Group(frozenset([Part(name, keys)]))
        for name in sorted(adding)
        for keys in _key_choices(len(domain.predicates[name]))
    )
    seen = set(map(_identity, queue))
    while queue:
        group = queue.popleft()
        threats = (
            (addition, part)
            for part in sorted(group.parts)
            for addition in adding.get(part.name, ())
            if not _is_excused(group, addition, part)
        )
        if (threat := next(threats, None)) is None:
            yield group
            continue
        for grown in _refinements(group, *threat):
            if len(seen) < MAX_GROUPS and len(grown.parts) <= MAX_PARTS and _identity(grown) not in seen:
                seen.add(_identity(grown))
                queue.append(grown)


def given_up(parts: Iterable[Part], addition: Addition, part: Part) -> list[Part]:
    """Returns the parts of which the action needs and deletes a fact, in exchange for the added one."""
    return [
        other
        for other in parts
        for atom in addition.deleted
        if atom.name == other.name and atom in addition.needed and other.key(atom) == part.key(addition.added)
    ]


def _is_excused(group: Group, addition: Addition, part: Part) -> bool:
    is_the_slip = group.slip is not None and group.slip.addition is addition
    return is_the_slip or addition.is_guarded or bool(given_up(group.parts, addition, part))


def _refinements(group: Group, addition: Addition, part: Part) -> Iterator[Group]:
    key, by_name = part.key(addition.added), {one.name: one for one in group.parts}
    for atom in dict.fromkeys([*addition.deleted, *addition.needed]):
        if not {*key} <= {*atom.args} or len(atom.args) > len(key) + 1 or atom in addition.also_added:
            continue
        source = Part(atom.name, tuple(map(atom.args.index, key)))
        if by_name.get(atom.name, source) != source:
            continue
        if atom in addition.deleted and atom in addition.needed:
            yield group._replace(parts=group.parts | {source})
        elif group.slip is None:
            yield Group(group.parts | {source}, Slip(addition, atom, (source, part)))


def _key_choices(arity: int) -> list[tuple[int, ...]]:
    every = tuple(range(arity))
    return [every, *(every[:varying] + every[varying + 1 :] for varying in every)]


def _identity(group: Group) -> tuple[object, ...]:
    slip = group.slip
    return group.parts, slip and (slip.addition.action, slip.addition.added, slip.source)
