"""Every check of a domain, in one pass."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from worldgen.checks.omissions import given_up, unchecked_tests
from worldgen.checks.pddl.binding import spec_signatures
from worldgen.checks.pddl.near_invariants import NearInvariants
from worldgen.checks.pddl.portability import MAX_CHARACTERS, check_portability
from worldgen.checks.pddl.reachability import check_problem, check_supply
from worldgen.checks.pddl.replay import check_traces
from worldgen.checks.pddl.signatures import check_signatures
from worldgen.checks.pddl.spec_limits import check_spec_limits
from worldgen.checks.pddl.structure import check_logic, check_usage
from worldgen.checks.pddl.subject import Start, Subject
from worldgen.checks.pddl.suite import Suite
from worldgen.checks.pddl.testing import SuiteRun
from worldgen.checks.pddl.trace_gaps import check_trace_names, unchecked_in_traces
from worldgen.checks.pddl.traces import Transition
from worldgen.checks.report import CheckResult, Result
from worldgen.findings import Finding, from_diagnostics, has_errors
from worldgen_planner import Domain, PddlError, parse_domain, parse_problem
from worldgen_sandbox import Sandbox

MAX_ALIKE_WARNINGS = 20


def check_domain(
    text: str,
    *,
    file: str = "domain.pddl",
    spec: str = "",
    suite: Suite | None = None,
    problems: Mapping[str, str] | None = None,
    traces: Sequence[Transition] = (),
    sandbox: Sandbox | None = None,
    seconds: float | None = None,
    portability: bool = True,
) -> CheckResult:
    """No domain, problem or test makes it raise.

    `problems` maps file names to texts. `seconds` limits each search, in place of a count of its work.
    Without a sandbox, Python tests are skipped. `portability` also hands the text to other parsers, which
    take a second or two to load.
    """
    suite = suite or Suite()
    try:
        reading = parse_domain(text, file)
    except PddlError as error:
        skipped = [Result(test.name, "skipped") for test in suite.tests]
        unread = ["all but the syntax: the domain cannot be read"]
        return CheckResult(from_diagnostics(error.diagnostics, strict=True), skipped, ["syntax"], (), unread)
    subject = Subject(reading)
    found = {"syntax": from_diagnostics(reading.diagnostics, strict=True)}
    if spec_signatures(spec).signatures:
        found["signatures"] = [*check_signatures(subject, spec)]
    found["logic"] = [*check_logic(subject), *check_usage(subject), *check_spec_limits(subject, spec)]

    starts: list[Start] = []
    for name, source in (problems or {}).items():
        found.setdefault("problems", []).extend(_check_problem(subject.domain, name, source, starts, seconds))
    if traces:
        found["traces"] = [*check_traces(subject.domain, traces), *check_trace_names(subject.domain, traces)]
    run = SuiteRun(subject, suite, starts, sandbox, seconds)
    if suite.tests:
        found["tests"] = [finding for result in run.results for finding in result.findings]
    found["reachability"] = [*check_supply(subject, run.starts, seconds)]
    not_checked = [*_unchecked_inputs(spec, problems or {}, run.starts)]
    not_checked += unchecked_in_traces(subject.domain, traces) if traces else ()
    if run.starts:
        inferred = NearInvariants(subject, run.starts, seconds)
        found["near-invariants"] = inferred.findings
        not_checked += [
            f"whether a near-invariant of {names} can be broken: the search gave up"
            for names in dict.fromkeys(inferred.undecided)
        ]
    is_sound = not has_errors([*found["syntax"], *found.get("problems", ())])
    if portability and is_sound and len(text) <= MAX_CHARACTERS:
        found["portability"] = [*check_portability(subject)]
    elif portability:
        cause = f"the file is longer than {MAX_CHARACTERS:,} characters" if is_sound else "there are errors"
        not_checked.append(f"portability: {cause}")
    findings = [finding for part in found.values() for finding in part]
    not_checked = [*unchecked_tests(run.results), *not_checked, *given_up(findings, run.results)]
    return CheckResult(
        [*_without_floods(findings, file)], run.results, list(found), run.uncovered, not_checked
    )


def _check_problem(
    domain: Domain, file: str, text: str, starts: list[Start], seconds: float | None
) -> list[Finding]:
    """Adds it to `starts` if it can be read."""
    try:
        reading = parse_problem(text, domain, file)
    except PddlError as error:
        return from_diagnostics(error.diagnostics, strict=True)
    findings = from_diagnostics(reading.diagnostics, strict=True)
    if has_errors(findings):  # a search would only find their consequences
        return findings
    starts.append(Start(file, reading.value))
    return [*findings, *check_problem(domain, starts[-1], seconds)]


def _unchecked_inputs(spec: str, problems: Iterable[str], starts: Sequence[Start]) -> Iterator[str]:
    if not spec_signatures(spec).signatures:
        yield f"names and signatures: {'the spec lists none' if spec else 'there is no spec'}"
    if not starts:
        yield "plans, unused actions and near-invariants: there is no problem or scenario to start from"
    searched = {start.name for start in starts}
    yield from (f"whether {name} has a plan: it has errors" for name in problems if name not in searched)


def _without_floods(findings: Iterable[Finding], file: str) -> Iterator[Finding]:
    counts: Counter[str] = Counter()
    for finding in findings:
        counts[finding.code] += finding.severity == "warning"
        if finding.severity == "error" or counts[finding.code] <= MAX_ALIKE_WARNINGS:
            yield finding
    for code, count in counts.items():
        if count > MAX_ALIKE_WARNINGS:
            yield Finding("warning", code, f"and {count - MAX_ALIKE_WARNINGS} more of this kind", file)
