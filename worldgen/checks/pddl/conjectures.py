"""Guesses, from the domain alone, which two facts its author meant never to hold together."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

from worldgen.checks.pddl.mutex_groups import Addition, Group, Part, Slip, additions, given_up, mutex_groups
from worldgen_planner.model import Atom, Domain, literals

# As a word in the name of a predicate of two objects, these say that the first is in a place.
_PLACE_WORDS = {"at", "in", "on", "inside", "aboard", "onboard", "located", "parked", "docked", "seated"}
# As a word in the name of a predicate of one object, these say that it has room for one thing.
_SLOT_WORDS = {"free", "empty", "vacant", "unoccupied", "occupied", "busy", "handempty"}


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
    places = _places(domain, added)
    for pair in combinations_with_replacement(places, 2):
        # Two things in one van have the same shape as one thing in two machines. Only names tell them apart.
        is_likely = pair[0] != pair[1] or places[pair[0]]
        is_kept = any(parts >= {*pair} for parts in sound)
        if is_likely and not is_kept and not _go_together(domain, pair, added):
            yield Conjecture(pair)


def _is_borne_out(group: Group, slip: Slip, added: Sequence[Addition]) -> bool:
    """Whether the domain treats the two facts as alternatives, by exchanging one for the other."""
    if slip.source in slip.addition.deleted:
        return True
    source, target = slip.parts
    exchanges = [
        {part, other}
        for addition in added
        for part in group.parts
        if part.name == addition.added.name and addition.action != slip.addition.action
        for other in given_up(group.parts, addition, part)
    ]
    if source == target:  # without more evidence, it may be something that spreads, as fire does
        is_a_value = source.keys == (0,)  # as in (level ?lock ?height)
        return is_a_value or _has_word(source.name, _PLACE_WORDS) or any(source in pair for pair in exchanges)
    linked = {source}
    for _ in group.parts:
        linked = linked.union(*(pair for pair in exchanges if pair & linked))
    return target in linked


def _places(domain: Domain, added: Sequence[Addition]) -> dict[Part, bool]:
    """Returns the relations that a thing enters and leaves, each with whether a name shows it is a place.

    The others fill a slot: to enter one takes something of the host, as (ready ?machine).
    """
    effects = [effect for action in domain.actions.values() for effect in action.effects]
    places = {}
    for name in sorted({effect.atom.name for effect in effects if not effect.value}):
        entries = [addition for addition in added if addition.added.name == name]
        for thing in (0, 1) if entries and len(domain.predicates[name]) == 2 else ():
            taken = [_taken(addition, addition.added.args[1 - thing]) for addition in entries]
            is_slot = all(taken) and all(_is_individual(one, one.added.args[thing]) for one in entries)
            is_named = is_slot and any(_has_word(fact, _SLOT_WORDS) for facts in taken for fact in facts)
            if is_named or (thing == 0 and _has_word(name, _PLACE_WORDS)):
                places[Part(name, (thing,))] = True
            elif thing == 0 and is_slot:
                places[Part(name, (thing,))] = False
    return places


def _taken(addition: Addition, host: str) -> list[str]:
    used = [atom for atom in addition.deleted if atom in addition.needed]
    return [atom.name for atom in (*used, *addition.claimed) if atom.args == (host,)]


def _has_word(name: str, wanted: set[str]) -> bool:
    return not wanted.isdisjoint(words := re.split(r"[-_]", name)) and "not" not in words


def _is_individual(addition: Addition, thing: str) -> bool:
    """A thing has a state of its own, where a kind of thing, such as a drink, can be in many glasses."""
    return any(thing in atom.args for atom in addition.needed)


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
