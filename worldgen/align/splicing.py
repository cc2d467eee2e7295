"""Edits to the groups of a PDDL text, which leave the rest of the text and every comment as they were."""

import re
from collections.abc import Sequence

from worldgen_planner.reading.source import Group, Node, Source
from worldgen_planner.reading.syntax import read_definition

LINE_WIDTH = 100

_COMMENT = re.compile(r";.*")
_TRAILING_COMMENT = re.compile(r"[ \t)]*?([ \t]*;.*)")  # after nothing but closing parentheses
_GAP = "\0"  # marks where something was removed, until the white space around it has been tidied
_TIDYING = (
    (rf"{_GAP}(\s*{_GAP})+", _GAP),  # several gaps in a row are one
    (rf"\n[ \t]*{_GAP}[ \t]*(?=\n)", ""),  # a line with nothing left on it goes
    (rf"(?m)^([^;\n]*[^;\s])\s*{_GAP}[ \t]*(?=\))", r"\1"),  # a `)` moves up, unless into a comment
    (rf"(?m)^([ \t]*){_GAP}[ \t]*", r"\1"),  # a line keeps its indentation
    (rf"[ \t]*{_GAP}", ""),
)


class Splicer:
    """Collects edits to one domain's text, and makes them all at once. They must not overlap."""

    def __init__(self, text: str) -> None:
        source = Source(text, "")
        self._text = source.text
        _, self.sections = read_definition(source, "domain")
        self._code = _COMMENT.sub(lambda comment: " " * len(comment[0]), self._text)
        self._splices: list[tuple[int, int, str]] = []  # where each starts and stops, and its new text
        self._moved_comments: set[int] = set()  # by offset

    def result(self) -> str:
        """The text with all the edits made."""
        pieces, position = [], 0
        for start, stop, new in sorted(self._splices, key=lambda splice: splice[:2]):
            pieces += [self._text[position:start], new]
            position = stop
        text = "".join([*pieces, self._text[position:]])
        for pattern, replacement in _TIDYING:
            text = re.sub(pattern, replacement, text)
        return text

    def text_of(self, node: Node) -> str:
        """The node as it is written."""
        return self._text[node.offset : self._end(node)]

    def margin(self, node: Node) -> str:
        """The white space that puts a new line's text in the node's column."""
        line_start = self._text.rfind("\n", 0, node.offset) + 1
        return re.sub(r"\S", " ", self._text[line_start : node.offset])

    def insert_before(self, node: Node, text: str) -> None:
        self._splices.append((node.offset, node.offset, text))

    def insert_after(self, node: Node, text: str) -> None:
        """A comment at the end of the node's line stays on that line."""
        end = self._end(node)
        comment = _TRAILING_COMMENT.match(self._text, end)
        if comment and "\n" in text and comment.start(1) not in self._moved_comments:
            self._moved_comments.add(comment.start(1))
            first_line, _, rest = text.partition("\n")
            self._splices.append((end, end, f"{first_line}{comment[1]}\n{rest}"))
            self._splices.append((*comment.span(1), ""))
        else:
            self._splices.append((end, end, text))

    def replace(self, node: Node, text: str) -> None:
        """The comments inside the node come to stand before the new text."""
        comments = "".join(f"{one}\n{self.margin(node)}" for one in comments_in(self.text_of(node)))
        self._splices.append((node.offset, self._end(node), comments + text))

    def remove(self, node: Node) -> None:
        """The comments inside the node stay."""
        self.replace(node, _GAP)

    def extend(self, group: Group, entries: Sequence[str]) -> None:
        """Adds entries at the group's end: one a line if it is laid out so, and else as many as fit."""
        last = group[-1]
        margin = self.margin(group[1]) if len(group) > 1 else self.margin(group) + " " * len(f"({last} ")
        one_a_line = len(group) > 2 and all(self.margin(node) == margin for node in group[1:])
        column = len((self.margin(last) + self.text_of(last)).rpartition("\n")[2])
        self.insert_after(last, filled(entries, LINE_WIDTH if one_a_line else column, margin, one_a_line))

    def _end(self, node: Node) -> int:
        if not isinstance(node, Group):
            return node.offset + len(node)
        return self._code.index(")", self._end(node[-1]) if node else node.offset) + 1


def filled(entries: Sequence[str], column: int, margin: str, one_a_line: bool = False) -> str:
    """The entries as they follow text that ends in `column`. New lines begin with `margin`."""
    text = ""
    for entry in entries:
        is_full = column > len(margin) and column + 1 + len(entry) > LINE_WIDTH
        if one_a_line or is_full:
            text += f"\n{margin}{entry}"
            column = len(margin) + len(entry)
        else:
            text += f" {entry}"
            column += 1 + len(entry)
    return text


def comments_in(text: str) -> list[str]:
    """Each comment, from its semicolon to the end of its line."""
    return _COMMENT.findall(text)
