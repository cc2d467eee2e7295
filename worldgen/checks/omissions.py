"""What a check of any kind of world left out or gave up on, in words for `CheckResult.not_checked`."""

from collections.abc import Iterable, Iterator, Sequence

from worldgen.checks.report import Result
from worldgen.findings import Finding

_GAVE_UP = ("undecided", "not-checked")


def unchecked_tests(results: Sequence[Result]) -> Iterator[str]:
    if not results:
        yield "the rules against tests: there are no saved tests"
    for name, outcome, _ in results:
        if outcome not in ("passed", "failed"):
            yield f'the test "{name}": it is {outcome}'


def given_up(findings: Iterable[Finding], results: Sequence[Result]) -> Iterator[str]:
    """Yields the searches and proofs that ran out, other than those of tests."""
    of_tests = {finding.message for result in results for finding in result.findings}
    for finding in findings:
        if finding.code in _GAVE_UP and finding.message not in of_tests:
            yield f"{finding.file}: {finding.message}".removeprefix(": ")
