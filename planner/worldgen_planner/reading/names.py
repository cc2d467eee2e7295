"""Typed lists, such as `?a ?b - block`, and the declarations that are made of them."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from worldgen_planner.diagnostics import Level, did_you_mean
from worldgen_planner.model import ROOT_TYPE, Variable
from worldgen_planner.reading.source import Group, Node, Source, Word, word_at

Types: TypeAlias = Mapping[str, tuple[str, ...]]


def typed_list(
    source: Source, nodes: Sequence[Node], known: Types | None
) -> list[tuple[Word, tuple[str, ...]]]:
    """Each name with its types, which must be `known` unless that is None."""
    typed: list[tuple[Word, tuple[str, ...]]] = []
    waiting: list[Word] = []
    remaining = iter(nodes)
    for node in remaining:
        if isinstance(node, Group):
            source.error("bad-typed-list", node, "expected a name, found (", "write names as: a b - type")
        elif node[0] != "-":
            waiting.append(node)
        else:
            if node != "-":
                source.report("warning", "dash-without-space", node, f"read {node} as - {node[1:]}")
            given = next(remaining, None) if node == "-" else word_at(node[1:], node.offset + 1)
            types = _types(source, node, given, known)
            typed += [(name, types) for name in waiting]
            waiting = []
    return typed + [(name, (ROOT_TYPE,)) for name in waiting]


def _types(source: Source, dash: Word, given: Node | None, known: Types | None) -> tuple[str, ...]:
    options = given[1:] if isinstance(given, Group) and given.head == "either" else [given]
    words = [option for option in options if isinstance(option, Word) and is_name(option)]
    if not words or len(words) < len(options):
        source.error("bad-typed-list", dash, "expected a type after -")
        return (ROOT_TYPE,)
    for word in words:
        if known is not None and word not in known and word != ROOT_TYPE:
            hint = did_you_mean(word, known) or "add it to :types"
            source.error("undeclared-type", word, f"type {word} is not declared", hint)
    return tuple(dict.fromkeys(map(str, words)))


def is_name(word: str) -> bool:
    return word[:1].isalnum() or word[:1] == "_"


def read_variables(
    source: Source, nodes: Sequence[Node], known: Types, *, distinct: bool
) -> tuple[Variable, ...]:
    variables: list[Variable] = []
    seen: set[str] = set()
    for word, types in typed_list(source, nodes, known):
        name = str(word) if word[0] == "?" else f"?{word}"
        if name != word:
            glued = variables and variables[-1].name.endswith("-")
            hint = "put a space before the -" if glued else f"did you mean {name}?"
            source.error("bad-variable", word, f"expected a variable, found {word}", hint)
        if name in seen:
            level: Level = "error" if distinct else "warning"
            source.report(level, "duplicate-variable", word, f"variable {name} is listed twice")
            name = fresh_name(name, seen)
        seen.add(name)
        variables.append(Variable(name, types))
    return tuple(variables)


def fresh_name(name: str, taken: Mapping[str, object] | set[str]) -> str:
    return next(new for number in range(2, len(taken) + 3) if (new := f"{name}-{number}") not in taken)


def read_objects(
    source: Source, nodes: Sequence[Node], known: Types, constants: Types
) -> dict[str, tuple[str, ...]]:
    """A name that is declared under several types has them all."""
    objects: dict[str, tuple[str, ...]] = {}
    for word, types in typed_list(source, nodes, known):
        name = str(word)
        earlier = objects.get(name) or constants.get(name, ())
        if not is_name(name):
            source.error("bad-name", word, f"{name} cannot be the name of an object")
        elif earlier:
            level: Level = "warning" if earlier == types else "fault"
            source.report(level, "duplicate-object", word, f"object {name} is already declared")
        if not set(types) <= set(earlier):
            objects[name] = tuple(dict.fromkeys(earlier + types))
            source.declarations.setdefault(("object", name), word.offset)
    return objects
