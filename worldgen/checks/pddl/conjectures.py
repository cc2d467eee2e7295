"""Guesses, from the domain alone, which two facts its author meant never to hold together."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

from worldgen.checks.pddl.mutex_groups import Addition, Group, Part, Slip, additions, given_up, mutex_groups
from worldgen_planner.model import Atom, Domain, literals

# As a word in the name of a predicate of two objects, these say that the first is in a place.
_PLACE_WORDS = {"at", "in", "on", "inside", "aboard", "onboard", "located", "parked", "docked", "seated"}


class Conjecture(NamedTuple):
    """For the same objects at their keys, two different facts of these parts are never both true."""

    parts: tuple[Part, Part]
    slip: Slip | None = None  # None where the guess is that a thing is in one place


def conjectures(domain: Domain) -> Iterator[Conjecture]:
    groups, added = list(mutex_groups(domain)), additions(domain)
    sound = [group.parts for group in groups if not group.slip]
    for group in groups:
        if group.slip and _is_borne_out(group, group.slip, added):
            yield Conjecture(group.slip.parts, group.slip)
    for pair in combinations_with_replacement(_places(domain, sound, added), 2):
        if not any(parts >= {*pair} for parts in sound) and not _go_together(domain, pair, added):
            yield Conjecture(pair)


def _is_borne_out(group: Group, slip: Slip, added: Sequence[Addition]) -> bool:
    """Whether other actions treat the two facts as alternatives, by exchanging one for the other."""
    source, target = slip.parts
    exchanges = [
        {part, other}
        for addition in added
        for part in group.parts
        if part.name == addition.added.name and addition.action != slip.addition.action
        for other in given_up(group.parts, addition, part)
    ]
    if source == target:  # without more evidence, it may be something that spreads, as fire does
        is_deleted = slip.source in slip.addition.deleted
        return is_deleted or _is_place(source.name) or any(source in pair for pair in exchanges)
    linked = {source}
    for _ in group.parts:
        linked = linked.union(*(pair for pair in exchanges if pair & linked))
    return target in linked


def _places(domain: Domain, sound: Sequence[frozenset[Part]], added: Sequence[Addition]) -> list[Part]:
    """Returns the relations that a thing enters and leaves: those named as places, and those that fill a slot."""
    left = {
        effect.atom.name
        for action in domain.actions.values()
        for effect in action.effects
        if not effect.value
    }
    places = []
    for name in sorted(left & {addition.added.name for addition in added}):
        for thing in (0, 1) if len(domain.predicates[name]) == 2 else ():
            part, host = Part(name, (thing,)), Part(name, (1 - thing,))
            is_slot = any(
                host in parts and any(len(domain.predicates[one.name]) == 1 for one in parts)
                for parts in sound
            )
            if (thing == 0 and _is_place(name)) or (is_slot and _is_individual(part, added)):
                places.append(part)
    return places


def _is_place(name: str) -> bool:
    return not _PLACE_WORDS.isdisjoint(words := re.split(r"[-_]", name)) and "not" not in words


def _is_individual(part: Part, added: Sequence[Addition]) -> bool:
    """A thing has a state of its own, where a kind of thing, such as a drink, can be in many glasses."""
    return all(
        any(part.key(addition.added)[0] in atom.args for atom in addition.needed)
        for addition in added
        if addition.added.name == part.name
    )


def _go_together(domain: Domain, pair: tuple[Part, Part], added: Sequence[Addition]) -> bool:
    """Whether an action counts on both facts for one thing, as on a crate that is in a van and at a depot."""
    sets = [
        [atom for atom, positive in literals(one.precondition) if positive] for one in domain.actions.values()
    ]
    sets += [[*one.also_added, *(atom for atom in one.needed if atom not in one.deleted)] for one in added]
    return any(_has_both(pair, atoms) for atoms in sets)


def _has_both(pair: tuple[Part, Part], atoms: Sequence[Atom]) -> bool:
    first, second = ([atom for atom in atoms if atom.name == part.name] for part in pair)
    return any(one != other and pair[0].key(one) == pair[1].key(other) for one in first for other in second)
