"""What checking a world found."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from worldgen.findings import Finding, has_errors
from worldgen_planner.tuples import unpacks_first

BAD_TEST = "bad-test"

# A malformed test cannot be run, or contradicts itself: it says nothing about the world.
TestOutcome: TypeAlias = Literal["passed", "failed", "undecided", "malformed", "skipped"]


class Result(NamedTuple):
    """How one test came out. Its findings are in the report's list too."""

    name: str
    outcome: TestOutcome
    findings: Sequence[Finding] = ()


@unpacks_first(4)
class CheckResult(NamedTuple):
    """What `check` found, and which checks and tests ran."""

    findings: Sequence[Finding]
    results: Sequence[Result] = ()
    checks_run: Sequence[str] = ()
    uncovered: Sequence[str] = ()  # a sentence for each part of the world that no test pins down
    not_checked: Sequence[str] = ()  # each part of the check that was left out or gave up, with the reason

    @property
    def passed(self) -> bool:
        return not has_errors(self.findings)

    @property
    def faults(self) -> list[Finding]:
        """The errors for the world's author to mend: all but those about malformed tests."""
        return [item for item in self.findings if item.severity == "error" and item.code != BAD_TEST]
