"""Writes a revised domain in the layout of the earlier one, with all of its comments.

Both are read as trees of parentheses. A part that is in both keeps its earlier text.
"""

import difflib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from worldgen_planner import PddlError, parse_domain

_TOKEN = re.compile(r"((?:\s|;.*)*+)([()]|[^\s();]+|\Z)")
_COMMENT = re.compile(r";.*")
_UNORDERED = ("define", "and", "or", ":predicates", ":requirements")


@dataclass
class _Node:
    lead: str  # the space and comments before it
    word: str = ""  # empty for a list
    parts: list["_Node"] = field(default_factory=list)
    tail: str = ""  # the space and comments before a list's closing parenthesis

    @property
    def text(self) -> str:
        return self.word or f"({''.join(part.lead + part.text for part in self.parts)}{self.tail})"

    @property
    def meaning(self) -> str:
        return self.word.lower() or f"({' '.join(part.meaning for part in self.parts)})"

    @property
    def head(self) -> str:
        """What it is known by when its inside changes: its first word, and an action's name."""
        first = self.parts[0].meaning if self.parts else ""
        return f"{first} {self.parts[1].meaning}" if first == ":action" and self.parts[1:] else first


def merged(before: str, draft: str) -> str:
    """Returns the draft as it is if that loses no comment and changes no more lines, or cannot be read."""
    try:
        parse_domain(before), parse_domain(draft)
    except PddlError:
        return draft
    known = {comment.strip() for comment in _COMMENT.findall(before)}
    old, new = (
        _tree(before),
        _tree(_COMMENT.sub(lambda found: found[0] * (found[0].strip() not in known), draft)),
    )
    rewritten = _merged(old, new)[1:-1]
    is_whole = known <= {comment.strip() for comment in _COMMENT.findall(draft)}
    return (
        draft
        if is_whole and _lines_changed(before, draft) <= _lines_changed(before, rewritten)
        else rewritten
    )


def _tree(text: str) -> _Node:
    """Returns a list that holds the whole text."""
    opened = [_Node("")]
    for lead, token in _TOKEN.findall(text):
        if token == "(":
            opened[-1].parts.append(_Node(lead))
            opened.append(opened[-1].parts[-1])
        elif token == ")" and opened[1:]:
            opened.pop().tail = lead
        elif token:
            opened[-1].parts.append(_Node(lead, token))
        else:
            opened[-1].tail += lead
    return opened[0]


def _merged(old: _Node, new: _Node) -> str:
    if old.meaning == new.meaning:
        return old.text
    partners = _partners(old, new)
    added: dict[int, list[_Node]] = {}  # by the earlier part that they follow
    last = -1
    for at, part in enumerate(new.parts):
        if at in partners:
            last = partners[at]
        else:
            added.setdefault(last, []).append(part)
    became = {earlier: new.parts[at] for at, earlier in partners.items()}

    def additions(after: int) -> str:
        return "".join((part.lead or " " * (after >= 0)) + part.text for part in added.get(after, ()))

    text = additions(-1)
    for at, part in enumerate(old.parts):
        if at in became:
            text += (part.lead or " " * bool(text and not at)) + _merged(part, became[at])
        else:
            text += _comments_of(part)
        text += additions(at)
    return f"({text}{old.tail})"


def _comments_of(dropped: _Node) -> str:
    """A comment in a part that is dropped stays, where the part was."""
    inside = "".join(f" {comment}\n" for comment in _COMMENT.findall(dropped.text))
    return dropped.lead * (";" in dropped.lead) + inside


def _partners(old: _Node, new: _Node) -> dict[int, int]:
    """Returns, for each new part that is or replaces an earlier one, the index of that one."""
    if new.head in _UNORDERED:
        stretches = [(range(len(old.parts)), range(len(new.parts)))]
        keys: list[Callable[[_Node], str]] = [lambda part: part.meaning, lambda part: part.head]
    else:
        stretches, keys = list(_aligned(old, new)), [lambda part: part.word.lower() or f"({part.head}"]
    partners: dict[int, int] = {}
    for earlier, later in stretches:
        free = list(earlier)
        for key in keys:
            for at in (at for at in later if at not in partners and key(new.parts[at])):
                match = next((one for one in free if key(old.parts[one]) == key(new.parts[at])), None)
                if match is not None:
                    partners[at] = match
                    free = [one for one in free if one > match or (one < match and new.head in _UNORDERED)]
    return partners


def _aligned(old: _Node, new: _Node) -> Iterator[tuple[range, range]]:
    before, after = ([part.meaning for part in node.parts] for node in (old, new))
    for _, *ends in difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        yield range(*ends[:2]), range(*ends[2:])


def _lines_changed(before: str, after: str) -> int:
    return sum(line[:1] in "+-" for line in difflib.unified_diff(before.splitlines(), after.splitlines()))
