"""The tester writes tests from the spec. Of the draft it sees only the names."""

from typing import Any

from worldgen.generate.job import PROMPTS, Job
from worldgen.generate.kind import Tests
from worldgen.generate.state import TeamState
from worldgen.llm import ContextOverflow

TEST_ROUNDS = 2
TESTS_A_ROUND = 100
_AIMS_SHOWN = 15
_REASON_CHARACTERS = 300


def has_more_to_test(state: TeamState, uncovered: list[str]) -> bool:
    aims = not state["test_rounds"] or state["rejected"] or state["just_failed"] or uncovered
    return bool(aims) and state["test_rounds"] < TEST_ROUNDS


def write_tests(job: Job, state: TeamState) -> TeamState:
    draft, tests = state["drafts"][-1], state["tests"]
    job.say(f"tester: writing {'more ' if tests else ''}tests")
    task = PROMPTS.render(
        "aims",
        spec=job.spec,
        interface=job.kind.interface(draft),
        written=list(tests),
        uncovered=job.check(draft, tests).uncovered[:_AIMS_SHOWN] if tests else [],
        just_failed=[name for name in state["just_failed"] if name in tests],
        withdrawn=list(state["withdrawn"]),
        rejected=state["rejected"][:_AIMS_SHOWN],
    )
    try:
        call = job.ask("tester", PROMPTS.render(f"{job.kind.name}/test", kind=job.kind), task)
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
        tests={**tests, **new}, test_rounds=state["test_rounds"] + 1, rejected=rejected, just_failed=[]
    )


def _new_tests(offered: Tests, state: TeamState) -> dict[str, Any]:
    """A later test never replaces an earlier one, and a withdrawn one does not come back."""
    known = {**state["tests"], **state["withdrawn"]}
    new: dict[str, Any] = {}
    for name, test in list(offered.items())[:TESTS_A_ROUND]:
        if test not in known.values():
            while name in known or name in new:
                name += "_2"
            new[name] = test
    return new
