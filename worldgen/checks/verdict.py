"""How far a world's tests bear it out. Passing is not enough: the tests must be able to fail."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from worldgen.checks.report import CheckResult

Rating: TypeAlias = Literal["verified", "unverified", "failed"]


class Gap(NamedTuple):
    """Something about a world that no test or trace pins down."""

    text: str  # for the owner, as in "no test notices if drive does not need (at ?r ?from)"
    question: str = ""  # for the tester, without the draft's own answer; empty if no test could settle it


class Evidence(NamedTuple):
    """What came of running the tests on mutants: copies of a world with one small change each."""

    caught: int = 0  # mutants that a test or a trace fails
    harmless: int = 0  # mutants that are shown to behave as the world does
    survived: int = 0  # the other mutants
    gaps: Sequence[Gap] = ()  # the survivors, and whatever else was never seen
    untried: int = 0  # mutants that a limit left out


def rate(report: CheckResult, evidence: Evidence) -> tuple[Rating, str]:
    """Returns the rating, and the reason for it in one line."""
    if errors := [finding.message for finding in report.findings if finding.severity == "error"]:
        return "failed", _first_of(errors)
    if evidence.gaps:
        return "unverified", _first_of([gap.text for gap in evidence.gaps])
    if not evidence.caught:
        return "unverified", "no test was seen to fail on any change to the world"
    harmless = f", and the other {evidence.harmless} change nothing" if evidence.harmless else ""
    total = evidence.caught + evidence.harmless
    reason = f"the tests catch {evidence.caught} of {total} small changes to the world{harmless}"
    return "verified", reason + (f"; {evidence.untried} more were not tried" if evidence.untried else "")


def _first_of(causes: Sequence[str]) -> str:
    first = " ".join(causes[0].split())[:300]
    return f"{first} (and {len(causes) - 1} more)" if causes[1:] else first
