"""The one type in which every check, test and surprise is reported."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from worldgen_planner import Diagnostic

_SHOWN_WIDTH = 120
_CONTROLS = {code: "\ufffd" for code in (*range(32), *range(127, 160)) if chr(code) not in "\n\t"}


class Finding(NamedTuple):
    """An error or a warning. As text, it shows its line, its counterexample and its hint."""

    severity: Literal["error", "warning"]
    code: str  # stable, for scripts to match
    message: str
    file: str = ""
    line: int = 0  # from 1; 0 when unknown
    column: int = 0
    hint: str = ""
    source_line: str = ""
    counterexample: Mapping[str, Any] | None = None  # plain JSON data, such as a state and an action

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        lines = [f"{place + ': ' if place else ''}{self.severity}[{self.code}]: {self.message}"]
        if self.source_line:
            start = max(0, self.column - _SHOWN_WIDTH * 2 // 3)
            part = self.source_line[start : start + _SHOWN_WIDTH].replace("\t", " ")
            gutter = f"  {self.line} "
            lines += [f"{gutter}| {part}", f"{' ' * len(gutter)}| {'^':>{max(1, self.column - start)}}"]
        for label, value in (self.counterexample or {}).items():
            lines.append(f"  {label}: {shown(value)}")
        if self.hint:
            lines.append(f"  hint: {self.hint}")
        return printable("\n".join(lines))


def shown(value: object) -> str:
    """One field of a counterexample."""
    if isinstance(value, Mapping):
        return ", ".join(f"{key}: {item}" for key, item in value.items())
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return " ".join(value)
    return str(value)


def printable(text: str) -> str:
    """Text from a file or a model, with nothing left in it that a terminal would obey."""
    return text.translate(_CONTROLS)


def has_errors(findings: Iterable[Finding]) -> bool:
    return any(finding.severity == "error" for finding in findings)


def from_diagnostics(diagnostics: Iterable[Diagnostic], *, strict: bool) -> list[Finding]:
    """`strict` makes errors of the faults that leave a file's meaning clear."""
    errors = ("error", "fault") if strict else ("error",)
    return [Finding("error" if item.level in errors else "warning", *item[1:]) for item in diagnostics]
