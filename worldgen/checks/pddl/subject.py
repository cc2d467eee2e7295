"""The domain under test, which findings point into."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from worldgen.findings import Finding
from worldgen_planner import Domain, Problem, Reading


class Start(NamedTuple):
    """A state that the world really begins in: that of a problem or of a scenario."""

    name: str
    problem: Problem


class Subject:
    def __init__(self, reading: Reading[Domain]) -> None:
        self.domain = reading.value
        self.text = reading.source.text
        self.file = reading.source.file
        self._place = reading.place
        self._lines = self.text.split("\n")

    def finding(
        self,
        severity: Literal["error", "warning"],
        code: str,
        message: str,
        at: tuple[str, str] = ("", ""),
        hint: str = "",
        example: Mapping[str, Any] | None = None,
    ) -> Finding:
        """`at` names a declaration, such as ("action", "move")."""
        line, column = self._place(*at)
        shown = self._lines[line - 1][: column + 200] if line else ""
        return Finding(severity, code, message, self.file, line, column, hint, shown, example)
