"""How a world was written: the brief, the drafts, the tests and the cost."""

import difflib
import json
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from worldgen.checks.pddl.suite import load_suite
from worldgen.files import read_text
from worldgen.findings import Finding
from worldgen.report.picture import Picture, picture
from worldgen.runs import Run
from worldgen.runs.events import Assumption, Brief, Draft, ModelCall, Verdict
from worldgen.world import World, world_of
from worldgen_planner import PddlError, parse_domain


class Revision(NamedTuple):
    draft: Draft
    diff: list[str]  # against the draft before; empty for the first


class TestCase(NamedTuple):
    name: str
    outcome: str
    source: str
    found: list[tuple[int, Finding]]  # each with its draft's number


class Story(NamedTuple):
    spec: str
    assumptions: list[Assumption]
    revisions: list[Revision]
    verdict: Verdict | None  # None while the run is unfinished
    tests: list[TestCase]
    picture: Picture | None
    cost: dict[tuple[str, str], Counter[str]]  # by role and model


def story(run: Run) -> Story:
    world, drafts, verdict = world_of(run), list(run.events(Draft)), next(run.events(Verdict), None)
    kept = next((draft for draft in drafts if verdict and draft.number == verdict.draft), None)
    return Story(
        read_text(world.spec_path) if world and world.spec_path.exists() else "",
        [
            *(item for brief in run.events(Brief) for item in brief.assumptions),
            *(verdict.assumed if verdict else ()),
        ],
        _revisions(drafts),
        verdict,
        _tests(world, drafts, verdict) if verdict else [],
        _picture(kept.text) if kept and run.started.settings.get("kind") == "pddl" else None,
        _cost(run.events(ModelCall)),
    )


def _revisions(drafts: list[Draft]) -> list[Revision]:
    revisions, before = [], ""
    for draft in drafts:
        lines = difflib.unified_diff(before.splitlines(), draft.text.splitlines(), lineterm="")
        revisions.append(Revision(draft, list(lines)[2:] if before and draft.text else []))
        before = draft.text or before
    return revisions


def _tests(world: World | None, drafts: list[Draft], verdict: Verdict) -> list[TestCase]:
    sources = {
        test.name: getattr(test, "code", "") or json.dumps(test.model_dump(exclude_defaults=True), indent=1)
        for test in (load_suite(world.folder).tests if world else ())
    }
    findings = [(draft.number, item) for draft in drafts for item in draft.findings]
    # A draft may have met the last tests only in the verdict.
    findings += [pair for item in verdict.findings if (pair := (verdict.draft or 0, item)) not in findings]
    outcomes = {**verdict.outcomes, **dict.fromkeys(verdict.withdrawn, "withdrawn")}
    return [
        TestCase(
            name, outcome, sources.get(name, ""), [pair for pair in findings if _is_about(pair[1], name)]
        )
        for name, outcome in outcomes.items()
    ]


def _is_about(finding: Finding, test: str) -> bool:
    return finding.message.startswith(f'test "{test}": ') or f"{test}.py::" in finding.message


def _picture(text: str) -> Picture | None:
    with suppress(PddlError):
        return picture(parse_domain(text).value)
    return None


def _cost(calls: Iterable[ModelCall]) -> dict[tuple[str, str], Counter[str]]:
    cost: dict[tuple[str, str], Counter[str]] = {}
    for call in calls:
        spent = cost.setdefault((call.role, call.model), Counter())
        spent.update(calls=1, prompt=call.prompt_tokens, reply=call.completion_tokens)
    return cost
