"""The names and signatures that a spec fixes, and whether a domain keeps them.

They are the entries listed under a heading Types, Predicates, Functions or Actions. Prose is left alone:
a false error here would make a model damage a right draft.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from worldgen.checks.pddl.subject import Subject
from worldgen.findings import Finding
from worldgen_planner.diagnostics import did_you_mean
from worldgen_planner.model import ROOT_TYPE, TOTAL_COST, Variable

_HEADING = re.compile(
    r"(?P<level>#+)\s*(?P<title>.*)|(?P<bare>[*_]*(?:types|predicates|actions|functions)[*_:]*)", re.I
)
_KIND = re.compile(r"[\W\d]*(?:the )?(type|predicate|function|action)s\W*", re.I)
_BULLET = re.compile(r"(?:[-*+\u2022]|\d+[.)])\s+")
_NAME = r"[a-z][\w-]*"
_TYPE = rf"\s*-\s*(?:{_NAME}|\(either(?:\s+{_NAME})+\s*\))"
_PARAMETERS = rf"(?:[\s,<>]*+\?[\w-]++(?:{_TYPE})?)*+[\s>]*+"
_END = r"\s*(?:[:;\u2013\u2014]|-+\s|\.?$)"
_FORMS = (
    re.compile(rf"\(\s*(?P<name>{_NAME})(?P<parameters>{_PARAMETERS})\){_END}"),  # (on ?x - block ?y)
    re.compile(rf"(?P<name>{_NAME})\s*\((?P<parameters>{_PARAMETERS})\){_END}"),  # on(?x, ?y)
    re.compile(rf"(?P<name>{_NAME})(?=[\s<]+\?)(?P<parameters>{_PARAMETERS}){_END}"),  # stack <?x> <?y>
)
_INVITES_MORE = re.compile(r"\b(?:add|additional|at least|etc|example|further|includ\w+|more|others?)\b")
_TYPE_FORM = re.compile(rf"(?P<name>{_NAME})(?:\s+-\s+(?P<parent>{_NAME}))?\s*(?::|$)")


class Signature(NamedTuple):
    kind: str  # type, predicate, function or action
    name: str
    types: tuple[tuple[str, ...], ...]  # of each parameter, or a type's parent; empty where none is given
    written: str


class Fixed(NamedTuple):
    signatures: list[Signature]
    open_lists: set[str]  # the kinds that also have an entry in words, so that more names are expected


def spec_signatures(spec: str) -> Fixed:
    fixed = Fixed([], set())
    for kind, line in _entries(spec):
        bullet = _BULLET.match(line)
        entry = line[bullet.end() if bullet else 0 :]
        plain = re.sub(r"[*`]", "", entry).lower()
        if kind == "type":
            if entry.startswith(("`", "**")) and (match := _TYPE_FORM.match(plain)):
                parent = ((match["parent"],),) if match["parent"] else ()
                fixed.signatures.append(Signature(kind, match["name"], parent, match[0].rstrip(": ")))
        elif match := next(filter(None, (form.match(plain) for form in _FORMS)), None):
            written = match[0].rstrip(":;.-\u2013\u2014 ")
            fixed.signatures.append(Signature(kind, match["name"], _types(match["parameters"]), written))
        elif bullet or entry.startswith(("`", "**")) or _INVITES_MORE.search(plain):
            fixed.open_lists.add(kind)
    return fixed


def check_signatures(subject: Subject, spec: str) -> Iterator[Finding]:
    domain, (signatures, open_lists) = subject.domain, spec_signatures(spec)
    declared: Mapping[str, Mapping[str, tuple[Variable, ...]]] = {
        "predicate": domain.predicates,
        "function": domain.functions,
        "action": {name: action.parameters for name, action in domain.actions.items()},
    }
    for signature in signatures:
        if signature.kind == "type":
            yield from _check_type(subject, signature)
    for kind, known in declared.items():
        listed: dict[str, list[Signature]] = {}
        for signature in signatures:
            if signature.kind == kind and signature.name != TOTAL_COST.name:  # that one needs no declaration
                listed.setdefault(signature.name, []).append(signature)
        extra = [name for name in known if name not in (*listed, TOTAL_COST.name)]
        for name, forms in listed.items():
            if name not in known:
                message = f"the spec has the {kind} {forms[0].written}, and the domain does not"
                similar = did_you_mean(name, extra).removeprefix("did you mean ").rstrip("?")
                hint = f"rename {similar}" if similar else ""
                yield subject.finding("error", f"missing-{kind}", message, (kind, similar), hint)
            elif all(mismatches := [_mismatch(form, known[name]) for form in forms]):
                message = f"{name} {mismatches[0]}; the spec has {forms[0].written}"
                yield subject.finding("error", "wrong-signature", message, (kind, name))
        if listed and kind not in open_lists:
            words = set(re.findall(_NAME, spec.lower()))
            for name in extra:
                # An action can be a cheat, while a predicate can only be a means to the listed behaviour.
                cheat = kind == "action" and name not in words
                message = f"the {kind} {name} is not in the spec's list"
                yield subject.finding("error" if cheat else "warning", f"extra-{kind}", message, (kind, name))


def _check_type(subject: Subject, signature: Signature) -> Iterator[Finding]:
    name, domain = signature.name, subject.domain
    if name not in domain.types and name != ROOT_TYPE:
        yield subject.finding(
            "warning", "missing-type", f"the spec has the type {name}, and the domain does not"
        )
    elif signature.types and (parent := signature.types[0][0]) in domain.types.keys() - domain.supertypes(
        name
    ):
        message = f"{name} is not a subtype of {parent}; the spec has {signature.written}"
        yield subject.finding("error", "wrong-signature", message, ("type", name))


def _mismatch(signature: Signature, parameters: tuple[Variable, ...]) -> str:
    if len(parameters) != len(signature.types):
        return f"has {len(parameters)} parameters"
    for number, (parameter, types) in enumerate(zip(parameters, signature.types, strict=True), 1):
        if types and set(types) != set(parameter.types):
            return f"takes a {' or '.join(parameter.types)} as parameter {number}"
    return ""


def _types(parameters: str) -> tuple[tuple[str, ...], ...]:
    """`?a ?b - block` types both, as in PDDL; `<?a> <?b - block>` and `?a, ?b - block` type only ?b."""
    types: list[tuple[str, ...]] = []
    for group in re.split(r"[,<>]", parameters):
        for names, given in re.findall(rf"((?:\s*\?[\w-]+)+)({_TYPE})?", group):
            types += [tuple(word for word in re.findall(_NAME, given) if word != "either")] * names.count("?")
    return tuple(types)


def _entries(spec: str) -> Iterator[tuple[str, str]]:
    """The lines under each of the four headings, without those nested in an entry."""
    kind, level, margin = "", 0, None
    for line in spec.splitlines():
        text = line.strip()[:1000]
        if heading := _HEADING.fullmatch(text):
            depth = len(heading["level"] or "") or 3  # a bare heading gives way to the usual ones
            if named := _KIND.fullmatch(heading["title"] or heading["bare"] or ""):
                kind, level, margin = named[1].lower(), depth, None
            elif depth <= level:
                kind = ""
            elif kind:  # an entry as a heading: what is under it describes it
                yield kind, f"- {heading['title']}"
                margin = -1
        elif kind and text:
            indent = len(line) - len(line.lstrip())
            if margin is None and _BULLET.match(text):
                margin = indent
            if margin is None or indent <= margin:
                yield kind, text
