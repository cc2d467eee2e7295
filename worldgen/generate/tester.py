"""The tester writes tests from the spec. Of the draft it sees only the names."""

import json
from typing import Any

from worldgen.generate.coverage import numbered, read_background, read_covers, sentences
from worldgen.generate.job import PROMPTS, Job
from worldgen.generate.kind import Tests
from worldgen.generate.state import TeamState
from worldgen.llm import ContextOverflow

TEST_ROUNDS = 3
TESTS_A_ROUND = 100
_AIMS_SHOWN = 15
_REASON_CHARACTERS = 300
_QUESTION_CHARACTERS = 1500


def has_more_to_test(job: Job, state: TeamState) -> bool:
    """The last round is only for questions that have not been asked yet."""
    rounds = state["test_rounds"]
    if not rounds:
        return True
    if rounds >= TEST_ROUNDS or job.client.has_run_out("tester"):
        return False
    has_second_look = state["rejected"] or state["just_failed"] or _open_sentences(job, state)
    return bool((rounds == 1 and has_second_look) or _questions(job, state))


def write_tests(job: Job, state: TeamState) -> TeamState:
    draft, tests = state["drafts"][-1], state["tests"]
    job.say(f"tester: writing {'more ' if tests else ''}tests")
    questions = _questions(job, state) if state["test_rounds"] else []
    try:
        system = PROMPTS.render(f"{job.kind.name}/test", kind=job.kind)
        call = job.ask("tester", system, _task(job, state, questions))
    except ContextOverflow as error:
        job.warn(f"skipped the tester: {error}")
        return TeamState(test_rounds=TEST_ROUNDS)
    offered, rejected = job.kind.read_tests(call.reply)
    new = _new_tests(offered, state)
    # A test that cannot be run says nothing about the draft, so the developer never hears of it.
    for result in job.check(draft, {**tests, **new}).results if new else ():
        if result.outcome == "malformed" and result.name in new:
            del new[result.name]
            rejected += [finding.message for finding in result.findings[:1]]
    rejected = [reason[:_REASON_CHARACTERS] for reason in rejected]
    if rejected:
        job.warn(f"skipped {'part of ' if new else ''}the tester's reply: {'; '.join(rejected[:3])}")
    return TeamState(
        tests={**tests, **new},
        test_rounds=state["test_rounds"] + 1,
        rejected=rejected,
        just_failed=[],
        asked=[*state["asked"], *questions],
        covers=_covers(read_covers(call.reply), offered, {**tests, **new}, state["covers"]),
        background=[*state["background"], *read_background(call.reply)],
    )


def _task(job: Job, state: TeamState, questions: list[str]) -> str:
    tests, is_first = state["tests"], not state["test_rounds"]
    return PROMPTS.render(
        "aims",
        spec=numbered(job.spec),
        interface=job.kind.interface(state["drafts"][-1]),
        change=job.change.words if job.change else "",
        contradicted={name: json.dumps(test) for name, test in state["contradicted"].items() if is_first},
        written=list(tests),
        questions=questions,
        open_sentences=[] if is_first else _open_sentences(job, state),
        just_failed=[name for name in state["just_failed"] if name in tests],
        withdrawn=list(state["withdrawn"]),
        rejected=state["rejected"][:_AIMS_SHOWN],
    )


def _questions(job: Job, state: TeamState) -> list[str]:
    """Sorted, so that their order says nothing of the draft. A revision asks only about what it changed."""
    gaps = job.evidence(state["drafts"][-1], state["tests"]).gaps
    if job.change and job.change.words:
        known = {gap.text for gap in job.evidence(job.change.before, job.change.tests).gaps}
        gaps = [gap for gap in gaps if gap.text not in known]
    questions = {gap.question for gap in gaps if 0 < len(gap.question) <= _QUESTION_CHARACTERS}
    return sorted(questions.difference(state["asked"]))[:_AIMS_SHOWN]


def _open_sentences(job: Job, state: TeamState) -> list[int]:
    """Returns the numbers of the rules that no test covers. A tester that cites none is not pressed to."""
    if not state["covers"] or (job.change and job.change.words):
        return []
    settled = {number for name in state["tests"] for number in state["covers"].get(name, ())}
    return sorted(set(range(1, len(sentences(job.spec)) + 1)) - settled - set(state["background"]))


def _new_tests(offered: Tests, state: TeamState) -> dict[str, Any]:
    """A later test never replaces an earlier one, and a withdrawn one does not come back."""
    known = {**state["tests"], **state["withdrawn"], **state["contradicted"]}
    new: dict[str, Any] = {}
    for name, test in list(offered.items())[:TESTS_A_ROUND]:
        if test not in known.values():
            while name in known or name in new:
                name += "_2"
            new[name] = test
    return new


def _covers(
    cited: dict[str, list[int]], offered: Tests, tests: Tests, earlier: dict[str, list[int]]
) -> dict[str, list[int]]:
    """Adds what was cited. A new test may be kept under another name than the tester gave it."""
    covers = dict(earlier)
    for given, numbers in cited.items():
        for name, test in tests.items():
            if test == offered[given] if given in offered else name == given:
                covers[name] = sorted({*covers.get(name, ()), *numbers})
    return covers
