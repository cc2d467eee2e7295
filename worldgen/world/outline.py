"""A spec's Markdown as a tree of plain lines, each with what is written under it.

Beside headings and nested lists, people nest by labels: a bold line, or a line that a list follows.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from worldgen.world.titles import is_aside, kind_of_list

MAX_LINE = 5000  # characters; the rest of a line is not read

# Text pasted from a word processor is often indented, and is no code for that.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("code")
_TYPOGRAPHY = str.maketrans(
    {
        **dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-"),
        **dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb", '"'),
        **dict.fromkeys("\u2018\u2019", "'"),
        **dict.fromkeys("\u00ad\u200b\ufeff", ""),
        "\u2014": " -- ",
    }
)
_BULLET = re.compile(
    r"\s*(?:[-*+]\s|[\u00b7\u2022\u2023\u25aa\u25cf\u25e6\uf0b7]|(?:\d+[.)]|\(\d+\)|[a-z][.)])\s)\s*"
)
_LIKE_AN_ENTRY = re.compile(r"""[(`*_"']|[\w-]+(?:\(|\s+<?\?|(?: [\w-]+){0,2}:)""")
_HEADING = re.compile(r"(#{1,6})\s*(\w.*)")  # Markdown wants a space there, and people leave it out
_DEEPEST = 40  # in spaces; it bounds the depth of the tree
_LABEL, _TEXT, _ITEM = 7, 8, 9  # ranks, after the six of headings


@dataclass
class Node:
    role: Literal["heading", "label", "text", "item", "row", "code"]
    line: int
    text: str  # without markup
    lead: str = ""  # how it begins, if that is in bold, italics, backticks or quotes
    cells: Mapping[str, str] = field(default_factory=dict)  # of a row, by its column's name in lower case
    children: list["Node"] = field(default_factory=list)


@lru_cache(maxsize=4)  # each draft is checked against the same spec
def outline(spec: str) -> list[Node]:
    text = unicodedata.normalize("NFKC", spec).translate(_TYPOGRAPHY)
    text = re.sub(r"<!--(?:(?!<!--).)*?-->", lambda comment: "\n" * comment[0].count("\n"), text, flags=re.S)
    lines = [line[:MAX_LINE].expandtabs(4) for line in re.split(r"\r\n?|\n", text)]
    root = Node("heading", 0, "")
    above = [(0, root)]
    for rank, node in _ranked(SyntaxTreeNode(_MARKDOWN.parse("\n".join(lines))), lines, _TEXT):
        while above[-1][0] >= rank:
            above.pop()
        above[-1][1].children.append(node)
        above.append((rank, node))
    return root.children


def _ranked(parent: SyntaxTreeNode, lines: list[str], rank: int) -> Iterator[tuple[int, Node]]:
    """Yields the nodes in order. Each belongs to the last one before it of a lower rank."""
    for block in parent.children:
        first, last = block.map or (0, 0)
        if block.type == "heading" and (block.markup[0] == "#" or _is_underlined(block)):
            yield int(block.tag[1]), _node("heading", first + 1, block.children[0].content)
        elif block.type in ("paragraph", "heading"):
            yield from _paragraph(block, lines, rank)
        elif block.type == "fence":
            yield rank + 1, Node("code", first + 1, block.content)
        elif block.type == "table":
            yield from ((rank + 1, row) for row in _rows(block))
        else:
            yield from _ranked(block, lines, rank + 2 * (block.type == "list_item"))


def _is_underlined(heading: SyntaxTreeNode) -> bool:
    """Tells a title from the last lines of a list that has a rule under it."""
    return not re.search(r"[?\n]", heading.children[0].content)


def _paragraph(block: SyntaxTreeNode, lines: list[str], rank: int) -> Iterator[tuple[int, Node]]:
    """A paragraph may be a list whose bullets Markdown does not know, or that has none."""
    first, margin = (block.map or (0, 0))[0], 0
    entries: list[tuple[int, int, list[str]]] = []
    for number, line in enumerate(block.children[0].content.split("\n"), first):
        indent, line = len(lines[number]) - len(lines[number].lstrip()), line.strip()
        if not entries:
            margin = indent
        if entries and not _BULLET.match(line) and (indent > margin or _goes_on(entries[-1][2], line)):
            entries[-1][2].append(line)
        else:
            entries.append((number + 1, min(max(indent - margin, 0), _DEEPEST), [line]))

    is_in_item = block.parent is not None and block.parent.type == "list_item"
    for number, indent, parts in entries:
        source = " ".join(parts)[:MAX_LINE]
        if is_in_item and number == first + 1 and block.previous_sibling is None:
            yield rank - 1, _node("item", number, source)
        elif heading := _HEADING.fullmatch(source):
            yield len(heading[1]), _node("heading", number, heading[2])
        elif bullet := _BULLET.match(source):
            yield max(rank - is_in_item, _ITEM) + indent, _node("item", number, source[bullet.end() :])
        elif is_in_item and number == first + 1:
            yield rank, _node("text", number, source)
        elif _is_label(source):
            yield _LABEL, _node("label", number, source)
        else:
            yield rank - is_in_item, _node("text", number, source)


def _goes_on(parts: list[str], line: str) -> bool:
    """Whether the line continues the lines before it, as in wrapped prose."""
    before = parts[-1].rstrip("*_")
    if _is_label(line) or _HEADING.match(line) or _is_label(parts[0]):
        return False
    if parts[0].rstrip("*_").endswith(":") and is_aside(parts[0]):
        return True
    is_over = _LIKE_AN_ENTRY.match(line) or (line[:1].isupper() and before.endswith((")", "`")))
    is_listed = is_over and _LIKE_AN_ENTRY.match(_BULLET.sub("", parts[0], count=1))
    return not (is_listed or before.endswith((".", ":", "!", "?")))


def _is_label(source: str) -> bool:
    """Whether the line acts as a heading: it names a list, or it is all bold and no part of an entry."""
    title, _, rest = source.partition(":")
    if kind_of_list(title) and not rest.strip("*_ "):
        return True
    is_bold = re.fullmatch(r"(\*\*|__)[^*?(`]+\1:?", source)
    return bool(is_bold) and not re.search(r"(?i)param|argument|condition|effect|description", source)


def _rows(table: SyntaxTreeNode) -> Iterator[Node]:
    header, *rows = [row for part in table.children for row in part.children]
    names = [_node("row", 0, cell.children[0].content).text.lower() for cell in header.children]
    for row in rows:
        line = (row.map or (0, 0))[0] + 1
        texts = [_node("row", line, cell.children[0].content).text for cell in row.children]
        cells = {
            name or f"column {number}": text
            for number, (name, text) in enumerate(zip(names, texts, strict=True))
            if not re.fullmatch(r"[A-Z]?\d+\.?", text)  # the row's number
        }
        yield Node("row", line, ": ".join(cells.values()), cells=cells)


def _node(role: Literal["heading", "label", "text", "item", "row"], line: int, source: str) -> Node:
    spans = [span for span in SyntaxTreeNode(_MARKDOWN.parseInline(source)).children[0].children]
    spans = [span for span in spans if span.type != "text" or span.content]
    text = re.sub(r"^\[[ xX]\]\s+", "", "".join(map(_plain, spans)))
    lead = _plain(spans[0]) if spans and spans[0].type in ("code_inline", "strong", "em") else ""
    if quoted := re.match(r"""(["'])(.+?)\1""", text):
        lead, text = quoted[2], quoted[2] + text[quoted.end() :]
    return Node(role, line, " ".join(text.split()), " ".join(lead.split()).rstrip(":"))


def _plain(span: SyntaxTreeNode) -> str:
    if span.type == "s":  # struck out
        return ""
    text = "".join(map(_plain, span.children)) if span.children else span.content
    return re.sub(r"[*`]|<br ?/?>", lambda mark: " " * (len(mark[0]) > 1), text)
