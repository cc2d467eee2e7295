"""A text being read, its words and groups, and what has been found wrong with it."""

from typing import Generic, NamedTuple, TypeAlias, TypeVar

from worldgen_planner.diagnostics import Diagnostic, Level, PddlError

MAX_DIAGNOSTICS = 100

_Value = TypeVar("_Value")


class Word(str):
    __slots__ = ("offset",)
    offset: int


class Group(list["Node"]):
    """The contents of a pair of parentheses."""

    __slots__ = ("offset",)
    offset: int

    @property
    def head(self) -> str:
        """Its first word, or nothing if it does not begin with one."""
        return self[0] if self and isinstance(self[0], Word) else ""


Node: TypeAlias = Word | Group


def word_at(text: str, offset: int) -> Word:
    word = Word(text)
    word.offset = offset
    return word


class Source:
    def __init__(self, text: str, file: str) -> None:
        self.text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self.file = file
        self.declarations: dict[tuple[str, str], int] = {}  # (kind, name) to offset
        self._found: list[Diagnostic] = []
        self._counts = {"error": 0, "fault": 0, "warning": 0}

    def position(self, offset: int) -> tuple[int, int]:
        return self.text.count("\n", 0, offset) + 1, offset - self.text.rfind("\n", 0, offset)

    def report(self, level: Level, code: str, at: Node | int, message: str, hint: str = "") -> None:
        self._counts[level] += 1
        if self._counts[level] > MAX_DIAGNOSTICS:
            if level == "error":
                raise self.failure()
            return
        offset = at if isinstance(at, int) else at.offset
        line, column = self.position(offset)
        end = self.text.find("\n", offset)
        shown = self.text[offset - column + 1 : None if end < 0 else end][: column + 200]
        self._found.append(Diagnostic(level, code, message, self.file, line, column, hint, shown))

    def error(self, code: str, at: Node | int, message: str, hint: str = "") -> None:
        self.report("error", code, at, message, hint)

    def unsupported(self, at: Node, feature: str) -> None:
        hint = "`worldgen plan --engine NAME` hands the task to a unified-planning engine that has them"
        self.error("unsupported-feature", at, f"{feature} are not supported", hint)

    def failure(self) -> PddlError:
        return PddlError(self._in_order())

    def finish(self, value: _Value) -> "Reading[_Value]":
        if self._counts["error"]:
            raise self.failure()
        return Reading(value, self._in_order(), self)

    def _in_order(self) -> tuple[Diagnostic, ...]:
        return tuple(sorted(set(self._found), key=lambda item: (item.line, item.column, item.message)))


class Reading(NamedTuple, Generic[_Value]):
    """What a file means, with the faults and warnings that did not stop it from loading."""

    value: _Value
    diagnostics: tuple[Diagnostic, ...]
    source: Source

    def place(self, kind: str, name: str) -> tuple[int, int]:
        """Line and column of the declaration of an action, predicate, type or object; else zeros."""
        offsets = self.source.declarations
        return self.source.position(offsets[kind, name]) if (kind, name) in offsets else (0, 0)
