"""Text to nested groups of lower-case words.

Keywords only stand at known depths, so one at another depth shows where a parenthesis is missing or
extra. The groups are mended there, and the rest of the file still gets read.
"""

import re

from worldgen_planner.diagnostics import Level
from worldgen_planner.reading.expressions import is_number
from worldgen_planner.reading.source import Group, Source, Word, word_at

MAX_DEPTH = 128

# A parenthesis, a usual word, a comment, or anything else that is not white space.
_TOKEN = re.compile(r"(\()|(\))|((?:\??\w[\w.-]*|-)(?![^\s();?,]))|;.*|([?,]?[^\s();?,]+|[?,])")
_OPEN, _CLOSE, _USUAL, _OTHER = 1, 2, 3, 4
_OPERATORS = {"-", "=", "<", ">", "<=", ">=", "+", "*", "/", "#t", "==", "!=", "<>", "=>", "=<"}
_ACTION_FIELDS = {":parameters", ":precondition", ":effect"}
_SECTIONS = {
    *(":requirements", ":types", ":constants", ":predicates", ":functions", ":action", ":derived"),
    *(":durative-action", ":domain", ":objects", ":init", ":goal", ":metric"),
}


def read_definition(source: Source, kind: str) -> tuple[str, list[Group]]:
    """The name and sections of the file's `(define (KIND name) ...)`."""
    top = _Parser(source, *_unfenced(source)).parse()
    definitions = [node for node in top if isinstance(node, Group) and node.head == "define"]
    if not definitions:
        source.error("no-definition", top[0] if top else 0, f"expected (define ({kind} NAME) ...)")
        raise source.failure()
    define = next((group for group in definitions if _header(group).head == kind), definitions[0])
    if stray := [node for node in top if not (isinstance(node, Group) and node.head == "define")]:
        level: Level = "warning" if stray[-1].offset < define.offset else "fault"
        source.report(level, "stray-text", stray[0], "text outside (define ...) is ignored")
    for other in definitions:
        if other is not define and _header(other).head == kind:
            source.report("fault", "second-definition", other, f"only the file's first {kind} is read")
    header = _header(define)
    if header.head != kind or len(header) != 2 or not isinstance(header[1], Word):
        found = f", but this is a {header.head}" if header.head in {"domain", "problem"} - {kind} else ""
        source.error("wrong-definition", header, f"expected ({kind} NAME){found}")
        raise source.failure()
    for node in define[2:]:
        if isinstance(node, Word):
            source.error("unexpected-word", node, f"expected a section in parentheses, found {node}")
    return str(header[1]), [node for node in define[2:] if isinstance(node, Group)]


def read_groups(source: Source) -> Group:
    """Everything in the text, as one group."""
    return _Parser(source, 0, len(source.text)).parse()


def _header(define: Group) -> Group:
    return define[1] if len(define) > 1 and isinstance(define[1], Group) else define


def _unfenced(source: Source) -> tuple[int, int]:
    """The part of the text inside a Markdown fence, or all of it."""
    if "```" in source.text:
        for fenced in re.finditer(r"^[ \t]*```.*\n((?s:.*?))(?:^[ \t]*```|\Z)", source.text, re.M):
            if "define" in fenced[1].lower():
                source.report("warning", "markdown-fence", fenced.start(), "the Markdown fence is ignored")
                return fenced.span(1)
    return 0, len(source.text)


class _Parser:
    def __init__(self, source: Source, start: int, end: int) -> None:
        self.source = source
        self.tokens = _TOKEN.finditer(source.text, start, end)
        self.open = [Group()]  # the file, the definition, a section, ...
        self.closed_at = dict.fromkeys((1, 2), 0)  # where a definition and a section last ended

    def parse(self) -> Group:
        opened = self.open
        for token in self.tokens:
            kind = token.lastindex
            if kind == _USUAL:
                word = Word(token[0].lower())
                word.offset = token.start()
                opened[-1].append(word)
            elif kind == _OPEN:
                group = Group()
                group.offset = token.start()
                opened[-1].append(group)
                opened.append(group)
                if len(opened) > MAX_DEPTH + 1:
                    self.source.error("too-deep", group, f"nested more than the limit of {MAX_DEPTH} deep")
                    raise self.source.failure()
            elif kind == _CLOSE:
                if len(opened) > 3:
                    opened.pop()
                else:
                    self._close_outer(token.start())
            elif kind == _OTHER:
                self._unusual(word_at(token[0].lower(), token.start()))
        if len(opened) > 1:
            self._report_unclosed(opened[min(2, len(opened) - 1)])
        return opened[0]

    def _close_outer(self, offset: int) -> None:
        if len(self.open) == 1:
            self.source.error("extra-parenthesis", offset, "extra ): there is nothing left to close")
        else:
            self.open.pop()
            self.closed_at[len(self.open)] = offset

    def _unusual(self, word: Word) -> None:
        if word[0] == ",":
            self.source.report("fault", "stray-comma", word, "PDDL has no commas", "remove it")
            if word[1:]:
                self.open[-1].append(word_at(word[1:], word.offset + 1))
            return
        if word in _SECTIONS and not self.open[-1]:
            self._begin_section(word)
        elif word in _ACTION_FIELDS:
            self._begin_field(word)
        elif word[0] not in ":-" and word not in _OPERATORS and not is_number(word):
            word = self._without_odd_characters(word)
        self.open[-1].append(word)

    def _without_odd_characters(self, word: Word) -> Word:
        odd = dict.fromkeys(re.findall(r"[^\w.?-]", word)) or {"?": None}
        if len(self.open) > 1 and self.open[1].head == "define":
            listed = ", ".join(f"{character} (U+{ord(character):04X})" for character in odd)
            quotes = set(odd) <= set("\"'`\u2018\u2019\u201c\u201d")
            message = f"a name cannot hold {'quotes' if quotes else 'these characters'}: {listed}"
            self.source.error("bad-character", word, message, "use letters, digits, - and _")
        return word_at("".join(c for c in word if c not in odd) or word, word.offset)

    def _begin_section(self, keyword: Word) -> None:
        if len(self.open) > 3:
            self._report_unclosed(self.open[2], before=keyword)
            section = self.open[-2].pop()
            assert isinstance(section, Group)
            self.open[1].append(section)
            self.open[2:] = [section]
        elif len(self.open) == 2 and len(self.open[0]) > 1:
            define = self.open[0][-2]
            if isinstance(define, Group) and define.head == "define":
                message = f"extra ): it closes the definition before the {keyword} that follows"
                self.source.error("extra-parenthesis", self.closed_at[1], message, "remove one )")
                define.append(self.open[0].pop())
                self.open.insert(1, define)

    def _begin_field(self, keyword: Word) -> None:
        if len(self.open) > 3 and self.open[2].head == ":action":
            message = f"missing ): this is still open at {keyword}"
            self.source.error("missing-parenthesis", self.open[3], message, f"add ) before {keyword}")
            del self.open[3:]
        elif len(self.open) == 2 and self.open[1]:
            action = self.open[1][-1]
            if isinstance(action, Group) and action.head == ":action":
                message = f"extra ): it closes {_title(action)} before its {keyword}"
                self.source.error("extra-parenthesis", self.closed_at[2], message, "remove one )")
                self.open.append(action)

    def _report_unclosed(self, group: Group, before: Word | None = None) -> None:
        where = f"before line {self.source.position(before.offset)[0]}" if before else "at the end"
        message = f"{_title(group)} is never closed: missing )"
        self.source.error("missing-parenthesis", group, message, f"add ) {where}")


def _title(group: Group) -> str:
    if group.head == ":action" and len(group) > 1 and isinstance(group[1], Word):
        return f"action {group[1]}"
    return f"({group.head} ...)"
