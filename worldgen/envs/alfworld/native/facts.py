"""The facts that the text is made from, filed by predicate and by the exact types of their arguments."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from worldgen.envs.alfworld.native.templates import GrammarError, Pattern, negation
from worldgen_planner import Atom, Domain
from worldgen_planner.model import ROOT_TYPE

MAX_SIGNATURES = 10_000

TypedPredicate: TypeAlias = tuple[str, ...]  # a predicate, then a type for each argument
Facts: TypeAlias = Mapping[
    TypedPredicate, tuple[tuple[str, ...], ...]
]  # sorted arguments; never changed in place


def file_facts(atoms: Iterable[Atom], types: Mapping[str, str]) -> Facts:
    rows = defaultdict(list)
    for predicate, args in atoms:
        rows[predicate, *map(types.__getitem__, args)].append(args)
    return {signature: tuple(sorted(found)) for signature, found in rows.items()}


def updated(
    initial: Facts,
    changed: Facts,
    changes: Mapping[Atom, bool],
    types: Mapping[str, str],
    negated: frozenset[str],
) -> Facts:
    """Returns the lists of facts that differ from the initial ones, after these further changes.

    `not_p` holds from when an action deletes `p` until one adds it, and not whenever `p` is false. It is kept
    only if a query asks for it, so that states which no text can tell apart are equal.
    """
    result = dict(changed)
    for (predicate, args), value in changes.items():
        argument_types = tuple(map(types.__getitem__, args))
        values = {predicate: value} | ({negation(predicate): not value} if predicate in negated else {})
        for name, holds in values.items():
            signature = (name, *argument_types)
            at_start = initial.get(signature, ())
            others = [row for row in result.pop(signature, at_start) if row != args]
            rows = tuple(sorted([*others, args]) if holds else others)
            if rows != at_start:
                result[signature] = rows
    return result


def signatures(pattern: Pattern, domain: Domain) -> list[TypedPredicate]:
    """Where a pattern's facts are looked for: under its own types, then under ever narrower ones.

    The official engine takes every descendant of a type for a child. In a hierarchy of three levels
    it so meets some signatures twice, and lists their facts twice.
    """
    widest = tuple(type_name for _, type_name in pattern.placeholders)
    for name in widest:
        if name != ROOT_TYPE and name not in domain.types:
            raise GrammarError(f"a query about {pattern.predicate} names the unknown type {name}")

    ancestors = {name: domain.supertypes(name) - {name} for name in sorted(domain.types)}

    def narrowed(types: tuple[str, ...]) -> list[tuple[str, ...]]:
        return [
            (*types[:index], subtype, *types[index + 1 :])
            for index, name in enumerate(types)
            for subtype, above in ancestors.items()
            if name in above
        ]

    queue = narrowed(widest)
    seen: set[tuple[str, ...]] = set()
    for types in queue:
        unseen = [narrower for narrower in narrowed(types) if narrower not in seen]
        queue += unseen
        seen.update(unseen)
        if len(queue) > MAX_SIGNATURES:
            raise GrammarError(
                f"a query about {pattern.predicate} spans over {MAX_SIGNATURES:,} lists of types"
            )
    return [(pattern.predicate, *types) for types in (widest, *queue)]
