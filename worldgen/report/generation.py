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
from worldgen.world.folder import revised_world
from worldgen_planner import PddlError, parse_domain


class Version(NamedTuple):
    draft: Draft
    diff: list[str]  # against the draft before, or the world that is being revised


class TestCase(NamedTuple):
    name: str
    outcome: str
    source: str
    found: list[tuple[int, Finding]]  # each with its draft's number


class Story(NamedTuple):
    spec: str
    request: str  # of a revision
    assumptions: list[Assumption]
    versions: list[Version]
    verdict: Verdict | None  # None while the run is unfinished
    outdated: str  # "revised" or "edited", if the world has been since
    tests: list[TestCase]
    picture: Picture | None
    cost: dict[tuple[str, str], Counter[str]]  # by role and model


def story(run: Run) -> Story:
    world, drafts, verdict = _world(run), list(run.events(Draft)), next(run.events(Verdict), None)
    kept = next((draft for draft in drafts if verdict and draft.number == verdict.draft), None)
    kind = run.started.settings.get("kind", "pddl")
    earlier = World(run.folder.parent / "before").path_of(kind)
    return Story(
        read_text(world.spec_path) if world and world.spec_path.exists() else "",
        str(run.started.settings.get("request", "")),
        [
            *(item for brief in run.events(Brief) for item in brief.assumptions),
            *(verdict.assumed if verdict else ()),
        ],
        _versions(drafts, read_text(earlier) if revised_world(run) and earlier.exists() else ""),
        verdict,
        _why_outdated(run, world, verdict),
        _tests(world, drafts, verdict) if verdict else [],
        _picture(kept.text) if kept and kind == "pddl" else None,
        _cost(run.events(ModelCall)),
    )


def _world(run: Run) -> World | None:
    """Returns the world as the run left it. If it was revised since, the next revision has kept that."""
    if not (home := revised_world(run) or world_of(run)):
        return None
    number = int(run.folder.parent.name) if revised_world(run) else 0
    later = [folder for folder in home.revisions if int(folder.name) > number]
    return World(later[0] / "before") if later else home


def _why_outdated(run: Run, world: World | None, verdict: Verdict | None) -> str:
    if not (world and verdict):
        return ""
    if world not in (revised_world(run), world_of(run)):
        return "revised"
    return "edited" if verdict.digest and verdict.digest != world.digest() else ""


def _versions(drafts: list[Draft], before: str) -> list[Version]:
    versions = []
    for draft in drafts:
        lines = difflib.unified_diff(before.splitlines(), draft.text.splitlines(), lineterm="")
        versions.append(Version(draft, list(lines)[2:] if before and draft.text else []))
        before = draft.text or before
    return versions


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
