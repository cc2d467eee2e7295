"""Gathers what is wrong with the tables, so that all of it is reported at once."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from worldgen.errors import InputError
from worldgen.findings import Finding

MAX_LISTED = 500


class BadCell(Exception):
    def __init__(self, finding: Finding) -> None:
        self.finding = finding


class Faults:
    """Errors and warnings. Several rules may trip over one cell, which is reported once."""

    def __init__(self) -> None:
        self._found: dict[tuple[str, int, int, str], Finding] = {}

    def __len__(self) -> int:
        return len(self._found)

    def add(self, finding: Finding) -> None:
        about = finding.severity if finding.column else finding.message
        self._found.setdefault((finding.file, finding.line, finding.column, about), finding)

    @contextmanager
    def noted(self) -> Iterator[None]:
        """A bad cell ends the block, and is added."""
        try:
            yield
        except BadCell as error:
            self.add(error.finding)

    def raise_errors(self) -> None:
        """As one InputError, if there are any."""
        if errors := self._in_order("error"):
            raise refusal(errors)

    def warnings(self) -> list[Finding]:
        return _capped(self._in_order("warning"))

    def _in_order(self, severity: str) -> list[Finding]:
        return [finding for _, finding in sorted(self._found.items()) if finding.severity == severity]


def refusal(errors: Iterable[Finding]) -> InputError:
    listed = _capped(list(errors))
    return InputError("\n".join(map(str, listed)), listed)


def _capped(findings: list[Finding]) -> list[Finding]:
    if (left := len(findings) - MAX_LISTED) <= 0:
        return findings
    return [*findings[:MAX_LISTED], Finding(findings[0].severity, "more-findings", f"and {left:,} more")]
