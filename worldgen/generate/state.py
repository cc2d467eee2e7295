"""What the team's members hand each other. It is plain JSON data, so a checkpoint holds no code."""

from collections.abc import Mapping
from typing import Any, TypedDict


class TeamState(TypedDict, total=False):
    """Every key is set from the start. A member returns those that it changes."""

    brief: list[dict[str, str]]  # the researcher's assumptions
    drafts: list[str]  # one for each reply of the developer; empty until a reply holds one
    fits: dict[str, Any]  # by draft, what came of fitting its parameters; absent in a run of release 0.1
    unusable: str  # why the developer's last reply changed nothing
    tests: dict[str, Any]
    test_rounds: int
    rejected: list[str]  # what was wrong with the tester's last reply
    just_failed: list[str]  # the tests that have failed since the tester last wrote
    disputes: dict[str, str]  # the developer's reason, by test, until there is a ruling
    upheld: dict[str, str]  # the spec's words that decided for a test
    withdrawn: dict[str, Any]  # the tests that the spec did not bear out
    contradicted: dict[str, Any]  # the owner's tests that a revision's change overrules
    asked: list[str]  # the questions that the tester has had
    covers: dict[str, list[int]]  # for each test, the numbers of the spec's sentences that it covers
    background: list[int]  # the sentences that state no rule
    assumed: list[dict[str, str]]  # the developer's assumptions
    next_turn: str


def no_progress(tests: Mapping[str, Any]) -> TeamState:
    return TeamState(
        brief=[],
        drafts=[],
        fits={},
        unusable="",
        tests=dict(tests),
        test_rounds=0,
        rejected=[],
        just_failed=[],
        disputes={},
        upheld={},
        withdrawn={},
        contradicted={},
        asked=[],
        covers={},
        background=[],
        assumed=[],
        next_turn="",
    )
