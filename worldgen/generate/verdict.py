"""Ends a run: saves the tests, and logs how far they bear the kept draft out."""

import json
from collections.abc import Iterator
from typing import Any

from worldgen.checks.report import CheckResult
from worldgen.checks.verdict import Evidence, rate
from worldgen.generate.coverage import sentences, uncovered_amounts, uncovered_sentences
from worldgen.generate.execution import best_draft, latest_report
from worldgen.generate.job import Job
from worldgen.generate.state import TeamState
from worldgen.runs.events import Assumption, Verdict


def give_verdict(job: Job, state: TeamState) -> TeamState:
    kept = best_draft(job, state)
    draft = state["drafts"][kept - 1] if kept else ""
    # A test of the owner's that only an earlier draft failed is not contradicted after all.
    met = {
        name: test for name, test in state["contradicted"].items() if job.check(draft, {name: test}).passed
    }
    tests = {**state["tests"], **met}
    report = job.check(draft, tests) if kept else latest_report(job, state)
    evidence = job.evidence(draft, tests) if report.passed else Evidence()
    passing = [
        result.name for result in report.results if result.outcome == "passed" and result.name in tests
    ]
    covers = _covers(job, state, passing)
    sources = [draft, *(json.dumps(tests[name]) for name in passing)]
    job.kind.save_tests(job.world, tests)
    job.run.append(
        Verdict(
            **rated(report, evidence),
            draft=kept,
            outcomes={result.name: result.outcome for result in report.results if result.name in tests},
            withdrawn=list(state["withdrawn"]),
            contradicted=[name for name in state["contradicted"] if name not in met],
            covers=covers,
            uncovered=list(_uncovered(job, state, covers, sources)) if report.passed else [],
            assumed=[Assumption(**item) for item in state["assumed"]],
            fit=state.get("fits", {}).get(draft),
            digest=job.world.digest(),
        )
    )
    return TeamState()


def rated(report: CheckResult, evidence: Evidence) -> dict[str, Any]:
    """Returns the fields of a verdict that follow from the checks and the mutants."""
    rating, reason = rate(report, evidence)
    return {
        "passed": report.passed,
        "rating": rating,
        "reason": reason,
        "tests_run": list(report.checks_run),
        "findings": list(report.findings),
        "mutants": {"caught": evidence.caught, "harmless": evidence.harmless, "survived": evidence.survived},
        "gaps": [gap.text for gap in evidence.gaps],
    }


def _covers(job: Job, state: TeamState, passing: list[str]) -> dict[str, list[str]]:
    texts = dict(enumerate(sentences(job.spec), 1))
    cited = {name: [texts[at] for at in state["covers"].get(name, ()) if at in texts] for name in passing}
    return {name: found for name, found in cited.items() if found}


def _uncovered(job: Job, state: TeamState, covers: dict[str, list[str]], sources: list[str]) -> Iterator[str]:
    cited = {number for name in covers for number in state["covers"][name]}
    rules = uncovered_sentences(job.spec, {*cited, *state["background"]})
    if job.change and job.change.words:  # the tester was asked about the change alone
        rules = [rule for rule in rules if rule not in job.change.settled]
        sources = [*sources, job.change.before]
    yield from rules
    for amount, sentence in uncovered_amounts(job.spec, sources):
        if sentence not in rules:
            yield f"{amount}, in: {sentence}"
