"""Execution decides: whether a draft passes, whose turn it is, and which draft is kept."""

from worldgen.checks.report import CheckResult
from worldgen.files import read_bytes, set_aside, write_whole
from worldgen.findings import Finding
from worldgen.generate.job import Job
from worldgen.generate.kind import Tests
from worldgen.generate.state import TeamState
from worldgen.generate.tester import has_more_to_test
from worldgen.runs.events import Draft


def execute(job: Job, state: TeamState) -> TeamState:
    report, number = latest_report(job, state), len(state["drafts"])
    if kept := best_draft(job, state):  # whatever happens next, the folder holds the best so far
        _save(job, state["drafts"], kept)
    errors = [finding for finding in report.findings if finding.severity == "error"]
    if errors:
        more = f" (and {len(errors) - 1} more)" if errors[1:] else ""
        job.say(f"draft {number} fails: {errors[0].message[:200]}{more}")
    else:
        job.say(f"draft {number} passes the checks" + (" and tests" if state["tests"] else ""))
        if has_more_to_test(job, state):
            return TeamState(next_turn="tester")
    if all(draft.number != number for draft in job.run.events(Draft)):  # a resumed run may have logged it
        job.run.append(Draft(number=number, text=state["drafts"][-1], findings=list(report.findings)))
    # When a test is withdrawn, an earlier draft can turn out to have been right.
    settled = kept and job.check(state["drafts"][kept - 1], state["tests"]).passed
    return TeamState(
        next_turn="verdict" if settled or number >= job.rounds else "developer",
        just_failed=sorted({*state["just_failed"], *failed_tests(report, state["tests"])}),
    )


def latest_report(job: Job, state: TeamState) -> CheckResult:
    draft = state["drafts"][-1]
    report = job.check(draft, state["tests"]) if draft else CheckResult([])
    if state["unusable"] or not draft:
        cause = f"the developer's reply could not be used: {state['unusable'] or 'it holds no draft'}"
        return report._replace(findings=[Finding("error", "unusable-reply", cause), *report.findings])
    return report


def failed_tests(report: CheckResult, tests: Tests) -> list[str]:
    """Every test was well-formed for some draft, so one that is malformed now is this draft's doing."""
    failed = (result.name for result in report.results if result.outcome in ("failed", "malformed"))
    return [name for name in failed if name in tests]


def _save(job: Job, drafts: list[str], number: int) -> None:
    path = job.world.path_of(job.kind.name)
    if path.exists() and read_bytes(path) not in (draft.encode(errors="replace") for draft in drafts):
        set_aside(path)
    write_whole(path, drafts[number - 1])


def best_draft(job: Job, state: TeamState) -> int | None:
    """The number of the draft that does best on the present tests. A change has to earn its place."""

    def shortfall(draft: str) -> tuple[bool, int, float, int]:
        report = job.check(draft, state["tests"])
        met = sum(result.outcome in ("passed", "undecided") for result in report.results)
        errors = sum(finding.severity == "error" for finding in report.findings)
        return errors > 0, -met if errors else 0, -job.kind.merit(draft), errors

    numbers = {draft: number for number, draft in enumerate(state["drafts"], 1) if draft}
    return numbers[min(numbers, key=shortfall)] if numbers else None
