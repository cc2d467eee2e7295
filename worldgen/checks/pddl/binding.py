"""The names and signatures that a spec fixes: the entries of its lists of types, predicates and so on.

Prose is left alone, since a false error would make a model damage a right draft. What looks like a list and
is not read gets a warning instead.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from worldgen.checks.pddl.signature_forms import NAME, Signature, leading_signature, signatures_in
from worldgen.world.knowledge import read_knowledge
from worldgen.world.outline import Node
from worldgen.world.sections import Section, has_changes, sections
from worldgen.world.titles import is_aside

KINDS = ("type", "predicate", "function", "action")
_INVITES_MORE = re.compile(r"\b(?:add|additional|at least|etc|example|further|includ\w+|more|others?)\b")
_MOST_WARNINGS = 20


class Fixed(NamedTuple):
    signatures: list[Signature]
    open_lists: set[str]  # the kinds that also have an entry in words, so that more names are expected


class _Entry(NamedTuple):
    node: Node
    signatures: list[Signature]  # empty for an entry in words
    is_sure: bool = True  # False where it could also be a fact that describes another entry


def spec_signatures(spec: str) -> Fixed:
    fixed = Fixed([], set())
    for section, entries in _read(spec):
        for entry in entries if section.is_announced else ():
            fixed.signatures.extend(entry.signatures)
            if not entry.signatures:
                fixed.open_lists.add(section.kind)
    return fixed


def binding_notes(spec: str) -> tuple[list[str], list[str]]:
    """Returns lines that say what was taken as binding, and warnings of what looks binding and is not."""
    signatures, open_lists = spec_signatures(spec)
    taken = []
    for kind in KINDS:
        if written := [*dict.fromkeys(one.written for one in signatures if one.kind == kind)]:
            more = "; the list allows more" * (kind in open_lists and kind != "type")
            taken.append(f"binding {kind}s ({len(written)}): {', '.join(written)}{more}")
    if taken and has_changes(spec):
        taken.append("the spec has Changes, so a difference from these is only a warning")

    knowledge, unread = read_knowledge(spec)
    places = sum(map(len, knowledge.priors.values()))
    counts = [
        f"{count} {what}{'s' * (count > 1)}"
        for count, what in ((len(knowledge.facts), "fact"), (places, "usual place"))
        if count
    ]
    taken += [f"knowledge: {' and '.join(counts)}"] if counts else []

    warnings = [*dict.fromkeys(text for part in _read(spec) for text in _warnings(*part)), *unread]
    hidden = len(warnings) - _MOST_WARNINGS
    return taken, warnings[:_MOST_WARNINGS] + [f"and {hidden} more like these"] * (hidden > 0)


def _warnings(section: Section, entries: Sequence[_Entry]) -> Iterator[str]:
    kind, title, _, is_announced = section
    named, binds = f'line {title.line}: "{title.text[:60]}"', any(entry.signatures for entry in entries)
    example = "`room - place`" if kind == "type" else "`(name ?a - type ?b - type)`"
    if not is_announced:
        if binds:
            yield f"{named} has signatures, but binds nothing; to bind them, use a title such as Actions"
    elif not binds:
        if section.entries or not title.children:
            yield f"{named} looks like a list of {kind}s, but binds nothing; write each as {example}: meaning"
    else:
        for node, signatures, _ in entries:
            if not signatures and node.role != "text":
                yield f'line {node.line}: "{node.text[:60]}" binds nothing; write it as {example}: meaning'


def _read(spec: str) -> list[tuple[Section, list[_Entry]]]:
    lists = [(one, [*_entries(one.kind, one.entries)]) for one in sections(spec) if one.kind in KINDS]
    facts = {
        signature.name
        for section, entries in lists
        if section.is_announced and section.kind in ("predicate", "function")
        for entry in entries
        for signature in entry.signatures
    }

    def is_a_fact(entry: _Entry) -> bool:
        return not entry.is_sure and any(
            one.kind == "action" and one.name in facts for one in entry.signatures
        )

    return [(section, [entry for entry in entries if not is_a_fact(entry)]) for section, entries in lists]


def _entries(kind: str, nodes: Sequence[Node], is_sure: bool = True) -> Iterator[_Entry]:
    """What is under a signature describes it. Under a type, it may be subtypes."""
    for node in nodes:
        is_title = node.role in ("heading", "label") or (node.lead == node.text.rstrip(":") and node.children)
        if found := signatures_in(kind, node):
            yield _Entry(node, found, is_sure)
            if kind == "type":
                yield from (one for one in _entries(kind, node.children) if one.signatures and one.node.lead)
        elif found := leading_signature(kind, node):
            yield _Entry(node, found, False)
        elif is_aside(node.text) and (is_title or node.text.endswith(":")):
            continue
        elif is_title or (node.role == "item" and node.children and node.text.endswith(":")):
            yield from _under_a_title(kind, node)
        elif node.role == "text":
            if node.lead or _INVITES_MORE.search(node.text.lower()):
                yield _Entry(node, [])
            yield from _entries(kind, node.children, is_sure)
        elif node.text:
            yield _Entry(node, [])


def _under_a_title(kind: str, title: Node) -> list[_Entry]:
    """The title is the name of one entry, as "walk" is, or of a group of them, as "Movement" is."""
    entries = [*_entries(kind, title.children, False)]
    name = "".join(re.findall(r"[a-z]+", title.text.lower()))
    own = [
        _Entry(entry.node, [signature])
        for entry in entries
        for signature in entry.signatures
        if re.sub(r"[^a-z]", "", signature.name) == name
    ]
    is_a_name = re.fullmatch(rf"{NAME}:?", title.text)
    if own and (is_a_name or entries[0].signatures == own[0].signatures and len(entries) == 1):
        return own[:1]
    return entries if not is_a_name and any(entry.signatures for entry in entries) else [_Entry(title, [])]
