"""The ways in which people write one signature: in a line, in a row of a table, or as PDDL."""

import re
import textwrap
from typing import NamedTuple

from worldgen.world.outline import Node
from worldgen.world.titles import is_aside

NAME = r"[a-z][\w-]*"
_TYPES = rf"(?:{NAME}|\(either(?:\s+{NAME})+\s*\))"
_TYPED = rf"\s*(?:--?|:)\s*{_TYPES}"
_ENCLOSED = rf"(?:[\s,<>]*+\?[\w-]++(?:{_TYPED})?)*+[\s>]*+"
_NAMED = rf"\s*{NAME}(?:{_TYPED})?\s*"
# With no parenthesis to end the parameters, a dash and a word may also begin the description.
_OPEN = rf"(?:[\s,<>]*+\?[\w-]++(?:\s*-\s*{_TYPES}(?=\s*(?:[?,<>:;]|-+\s|\.?$)))?)++(?:\s*>)?"
_FORMS = (
    re.compile(rf"\(\s*(?P<name>{NAME})(?P<parameters>{_ENCLOSED})\)"),  # (on ?x - block ?y)
    re.compile(rf"(?P<name>{NAME})\s*\((?P<parameters>{_ENCLOSED})\)"),  # on(?x, ?y)
    re.compile(
        rf"(?P<name>{NAME})\((?!e?s\)[^:]|s\):\s)(?P<parameters>{_NAMED}(?:,{_NAMED})*)\)"
    ),  # on(x: block, y)
    re.compile(rf"(?P<name>{NAME})(?=[\s<]+\?)(?P<parameters>{_OPEN})"),  # stack <?x> <?y>
)
_END = re.compile(r"\s*(?:[:;]|-+(?:\s|$)|-(?=\w)|[-=]>|\u2192|\.?$)")
_BETWEEN = re.compile(r"[\s,]*(?:and\s+)?")
_TYPE_LINE = re.compile(rf"(?P<names>{NAME}(?:,?\s+{NAME})*?)(?:\s+-\s+(?P<parent>{NAME}))?\s*(?::|\.?$)")
_PLACEHOLDERS = {"none", "optional", "tbd", "todo", "and", "or", "not"}


class Signature(NamedTuple):
    kind: str  # type, predicate, function or action
    name: str
    types: tuple[tuple[str, ...], ...]  # of each parameter, or a type's parent; empty where none is given
    written: str


def signatures_in(kind: str, node: Node) -> list[Signature]:
    """Returns the signatures that the node consists of, apart from a description after them."""
    if node.role == "code":
        return _in_code(kind, node.text.lower())
    if node.role == "row":
        return _in_row(kind, {column: text.lower() for column, text in node.cells.items()})
    text = re.sub(rf"^[\d.]+\s+|^{kind}\b[\s\d]*:\s*", "", node.text.lower())
    if kind == "type":
        return _listed_types(node, text)
    return _in_line(kind, text) or _with_parameters_below(kind, node, text)


def leading_signature(kind: str, node: Node) -> list[Signature]:
    """Returns the signature that begins a listed sentence, as in "(walk ?a ?b) moves the person"."""
    if node.role not in ("item", "heading") or kind == "type":
        return []
    text = node.text.lower()
    match = _first_form(node.lead.lower() or text)
    if not match or re.match(
        r"\s*(?:must|has to|should|and|or|is (?:needed|required))\b", text[match.end() :]
    ):
        return []
    return [_signature(kind, match)] if node.lead or "?" in match[0] and match[0].endswith(")") else []


def _first_form(text: str) -> re.Match[str] | None:
    match = next(filter(None, (form.match(text) for form in _FORMS)), None)
    return match if match and match["name"] not in _PLACEHOLDERS else None


def _in_line(kind: str, text: str) -> list[Signature]:
    found = []
    while match := _first_form(text):
        found.append(_signature(kind, match))
        if _END.match(text := text[match.end() :]):
            return found
        text = _BETWEEN.sub("", text, count=1)
    return []


def _signature(kind: str, match: re.Match[str]) -> Signature:
    """`?a ?b - block` types both, as in PDDL; `<?a> <?b - block>` and `?a, ?b - block` type only ?b."""
    types: list[tuple[str, ...]] = []
    for group in re.split(r"[,<>]", match["parameters"]):
        group = group if "?" in group or not group.strip() else f"?{group.strip()}"
        for names, given in re.findall(rf"((?:\s*\?[\w-]+)+)({_TYPED})?", group):
            types += [tuple(word for word in re.findall(NAME, given) if word != "either")] * names.count("?")
    return Signature(kind, match["name"], tuple(types), " ".join(match[0].split()))


def _with_parameters(kind: str, name: str, parameters: str) -> list[Signature]:
    parameters = re.sub(r"^(?:none|-+)$", "", parameters.strip(". "))
    parameters = re.sub(rf"\s*\(({NAME})\)", r" - \1", parameters)  # ?from (place)
    return _in_line(kind, name + (parameters if parameters.startswith("(") else f"({parameters})"))


def _with_parameters_below(kind: str, node: Node, text: str) -> list[Signature]:
    """Reads a name that has a line "Parameters: ..." under it."""
    below = [line for child in node.children for line in (child, *child.children)]
    for line in below if (name := re.match(rf"({NAME})\s*(?::|-+\s|$)", text)) else ():
        if name and (given := re.fullmatch(r"(?:parameters?|arguments?)\s*:(.*)", line.text.lower())):
            listed = ", ".join(re.split(r":\s", child.text.lower())[0] for child in line.children)
            return _with_parameters(kind, name[1], given[1] or listed) if given[1] or listed else []
    return []


def _in_row(kind: str, cells: dict[str, str]) -> list[Signature]:
    def column(pattern: str) -> list[str]:
        return [text.strip("\"'") for name, text in cells.items() if re.search(pattern, name)]

    names = [*column(r"signature|syntax|pddl"), *column(rf"^(?:{kind}|name)"), *column("")[:1]]
    if kind == "type":
        parent = "".join(column(r"parent|super|subtype of|kind of|is.a\b|extends")[:1])
        suffix = f" - {parent}" if re.fullmatch(NAME, parent) and parent != "none" else ""
        return next(filter(None, (_types_in(name + suffix, is_marked=False) for name in names)), [])
    found = [_in_line(kind, name) for name in names]
    found += [_with_parameters(kind, name, given) for name in names for given in column(r"param|arg")]
    return next(filter(None, found), [])


def _in_code(kind: str, code: str) -> list[Signature]:
    code = re.sub(r"(?:;|#|//).*", "", textwrap.dedent(code))
    if "(:action" in code and kind == "action":
        heads = re.findall(rf"\(:action\s+({NAME})\s*(?::parameters\s*\(({_ENCLOSED})\))?", code)
        return [one for name, parameters in heads for one in _in_line(kind, f"({name} {parameters})")]
    if declared := re.search(rf"\(:{kind}s\b((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+)\)", code):
        code = " ".join(re.sub(r"\)\s*-\s*number", ")", declared[1]).split())
    lines = [line.removeprefix("- ") for line in code.split("\n") if line[:1].strip()]  # the rest are details
    if kind != "type":
        return [one for line in lines for one in _in_line(kind, line)]
    if declared:
        lines = re.findall(rf"[^\s].*?(?:\s-\s+{NAME}|$)", code)
    return [one for line in lines for one in _types_in(line, is_marked=bool(declared) or " - " in line)]


def _listed_types(node: Node, text: str) -> list[Signature]:
    """A type is a bare word, so it takes markup, or a place in a list, to tell it from prose."""
    if is_aside(node.lead or text.partition(":")[0]) and node.text[:1].isupper():
        return []
    if node.lead:
        return _types_in(text, is_marked=False) or _types_in(node.lead.lower(), is_marked=node.lead.islower())
    if node.role in ("item", "heading") and (node.text[:1].islower() or re.match(rf"{NAME}:", text)):
        return _types_in(text, is_marked=False) or _types_in(re.split(r"\s-+\s", text)[0], is_marked=False)
    return _types_in(text, is_marked=False) if "," in text and ":" not in text and node.text.islower() else []


def _types_in(text: str, *, is_marked: bool) -> list[Signature]:
    """Names with only spaces between them are a phrase, unless they are marked as PDDL."""
    if not (match := _TYPE_LINE.match(text)):
        return []
    names = re.split(r"[,\s]+" if is_marked else r",\s*(?:and\s+)?", match["names"])
    if any(" " in name or name in _PLACEHOLDERS for name in names):
        return []
    parent = match["parent"]
    return [
        Signature("type", name, ((parent,),) if parent else (), f"{name} - {parent}" if parent else name)
        for name in names
    ]
