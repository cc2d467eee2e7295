"""What the reader has to say about a file, and the planner's exceptions."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, TypeAlias

# An error leaves the file without one meaning. A fault breaks PDDL's rules but leaves the meaning
# clear, so the file still loads. A warning is about legal or harmless text.
Level: TypeAlias = Literal["error", "fault", "warning"]


class Diagnostic(NamedTuple):
    level: Level
    code: str
    message: str
    file: str
    line: int = 0  # from 1; 0 when it is about the whole file
    column: int = 0
    hint: str = ""
    source_line: str = ""

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}" if self.line else self.file
        return f"{place}: {self.message}" + (f" ({self.hint})" if self.hint else "")


class PddlError(ValueError):
    """The input cannot be given one meaning. Holds every diagnostic of the pass."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = tuple(diagnostics)

    def __str__(self) -> str:
        return "\n".join(str(item) for item in self.diagnostics if item.level == "error")


class LimitExceeded(Exception):
    """Time, work, memory or a size limit ran out before there was an answer."""

    def __init__(self, message: str, limit: Literal["time", "work", "memory", "size"] = "size") -> None:
        super().__init__(message)
        self.limit = limit


def did_you_mean(word: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches  # slow to import, and clean files never need it

    matches = get_close_matches(word, list(known), n=1)
    return f"did you mean {matches[0]}?" if matches else ""
