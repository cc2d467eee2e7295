"""Rates a world by its saved tests and traces."""

from collections.abc import Sequence

from worldgen.api.check import check_request, evidence_for, request_for
from worldgen.files import Location
from worldgen.generate.verdict import rated
from worldgen.runs.events import Verdict


def verify(
    path: Location,
    problems: Sequence[Location] = (),
    *,
    traces: Location | None = None,
    sandbox: str | None = None,
    time_limit: float | None = None,
    tolerance: float | None = None,
) -> Verdict:
    """Does what `check` does, and then runs the tests on mutants of the world. No model is called.

    The verdict's `rating` is verified, unverified or failed, and its `gaps` are what no test pins down.
    """
    request = request_for(path, problems, traces, sandbox, time_limit, tolerance)
    report = check_request(request)
    evidence = evidence_for(request, report)
    outcomes: dict[str, str] = {result.name: result.outcome for result in report.results}
    return Verdict(**rated(report, evidence), draft=None, outcomes=outcomes)
