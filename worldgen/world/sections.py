"""Finds a spec's lists of types, predicates, functions, actions and knowledge."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from worldgen.world.outline import Node, outline
from worldgen.world.titles import is_disowned, kind_of_list, kinds_named


class Section(NamedTuple):
    kind: str
    title: Node
    entries: Sequence[Node]
    is_announced: bool  # False if the title only mentions the kind, or there is no such title: it cannot bind


def sections(spec: str) -> list[Section]:
    """Leaves out the requests that `revise` has recorded."""
    return [*_sections(outline(spec))]


def has_changes(spec: str) -> bool:
    """Whether `revise` has recorded requests, which overrule the rest of the spec."""
    return any(_is_changes(node) for top in outline(spec) for node in (top, *top.children))


def _is_changes(node: Node) -> bool:
    return node.role == "heading" and node.text.lower() == "changes"


def _sections(nodes: Sequence[Node], is_inside: bool = False) -> Iterator[Section]:
    for node in nodes:
        if _is_changes(node):
            continue
        is_title = node.role in ("heading", "label")
        title, _, rest = node.text.partition(":")
        # Inside a list, "Predicates:" is more often a note on one entry than a new list.
        kind = "" if node.role in ("code", "row") or (is_inside and not is_title) else kind_of_list(title)
        if kind and (is_title or rest or node.children):
            own = [child for child in node.children if not _starts_a_section(child)]
            on_its_line = (
                [replace(node, role="text", text=rest.strip(), lead="", children=[])] if rest else []
            )
            yield Section(kind, node, [*on_its_line, *own], True)
        elif is_title and not is_inside and not is_disowned(node.text):
            own = [child for child in node.children if not _starts_a_section(child)]
            yield from (Section(named, node, own, False) for named in sorted(kinds_named(node.text)))
        yield from _sections(node.children, is_inside or bool(kind))


def _starts_a_section(node: Node) -> bool:
    is_title = node.role in ("heading", "label")
    return _is_changes(node) or (is_title and bool(kind_of_list(node.text.partition(":")[0])))
