import json
import os

import pytest

from scripted_server import ScriptedServer, completion, refusal
from scripted_team import (
    LIGHT,
    LIGHTS_FROM_AFAR,
    NO_WALK_IN_THE_DARK,
    RIGHT,
    SPEC,
    UNREADABLE,
    WALK,
    TeamServer,
    edit,
    pddl,
    units,
)
from worldgen.api.check import check
from worldgen.api.generate import generate_world
from worldgen.checks.pddl.suite import load_suite
from worldgen.generate.edits import apply_edits
from worldgen.llm import UnusableReply
from worldgen.runs import open_run
from worldgen.runs.events import Draft, Record

REPAIR = edit(":precondition (not (lit ?p))", ":precondition (and (at ?p) (not (lit ?p)))")
OVERFLOW = refusal(400, "the request exceeds the available context size")


@pytest.fixture
def team(spec, out):
    def run(rounds=5, **scripts):
        with TeamServer(**scripts) as server:
            return generate_world(spec, out, model=server.settings(), rounds=rounds), server

    return run


def ruling(test, stands, quote=""):
    return json.dumps({"rulings": [{"test": test, "stands": stands, "quote": quote}]})


def test_a_right_draft_costs_two_calls_and_its_tests_are_saved(team, out):
    result, server = team(developer=[pddl(RIGHT)])
    assert result.passed
    assert server.roles == ["developer", "tester"]
    assert result.verdict.outcomes == dict.fromkeys(["walk", "light", "one", "there", "back"], "passed")
    assert (out / "domain.pddl").read_text() == RIGHT
    assert [test.name for test in load_suite(out).tests] == list(result.verdict.outcomes)
    assert sorted(path.name for path in (out / "run").iterdir()) == ["events.jsonl"]


def test_the_tester_sees_the_names_and_neither_the_bodies_nor_the_developers_words(team):
    _, server = team(developer=["My secret reasoning.\n" + pddl(RIGHT)])
    (prompt,) = server.prompts("tester")
    assert "action walk (?from - place ?to - place)" in prompt
    assert "(not (at ?from))" not in prompt
    assert "secret" not in prompt


def test_a_fault_in_behaviour_is_repaired_by_an_edit_and_the_log_holds_the_dialogue(team, out):
    result, server = team(developer=[pddl(LIGHTS_FROM_AFAR), REPAIR])
    assert (result.passed, result.verdict.draft) == (True, 2)
    assert 'test "light"' in server.prompts("developer")[1]
    assert "repaired" in server.prompts("tester")[1]
    run = open_run(out)
    order = [getattr(event, "role", event.event) for event in run.events(Record)]
    assert order == ["started", *["developer", "tester", "draft"] * 2, "verdict"]
    first, second = run.events(Draft)
    assert (first.text, second.text) == (LIGHTS_FROM_AFAR, RIGHT)
    assert any(finding.severity == "error" for finding in first.findings)


def test_no_tests_are_paid_for_until_a_draft_loads(team):
    result, server = team(developer=[pddl(UNREADABLE), pddl(RIGHT)])
    assert result.passed
    assert server.roles == ["developer", "developer", "tester"]


@pytest.mark.parametrize(
    "reply",
    [
        pddl(RIGHT.replace(" :negative-preconditions", "")),
        f"```pddl\n{RIGHT}",
        f"```lisp\n{RIGHT}```",
        f"Sure: {RIGHT} Enjoy!",
        f"```pddl\n(at ?p)\n```\nand in full:\n```PDDL\r\n{RIGHT}```",
    ],
)
def test_a_fault_with_one_right_fix_costs_no_call(team, reply):
    result, _ = team(developer=[reply])
    assert (result.passed, result.drafts) == (True, 1)
    assert not [finding for finding in result.verdict.findings if finding.code == "missing-requirement"]


def test_a_cut_off_draft_is_not_closed_and_taken_for_whole(team):
    half = "```pddl\n" + RIGHT[: RIGHT.index("(:action light")]
    result, server = team(developer=[completion("length", content=half), pddl(RIGHT)])
    assert result.verdict.draft == 2
    assert "cut off" in server.prompts("developer")[1]


def test_the_same_block_for_every_request_passes_and_the_verdict_admits_that_no_test_ran(spec, out, caplog):
    spec.write_text("A person walks along paths and lights lanterns.")
    with ScriptedServer(pddl(RIGHT)) as server:
        result = generate_world(spec, out, model=server.settings())
    assert result.passed
    assert result.verdict.tests_run
    assert not result.verdict.outcomes
    assert "skipped the researcher's reply" in caplog.text
    assert "skipped the tester's reply" in caplog.text


@pytest.mark.parametrize("nonsense", ["", "la la", pddl("((("), pddl("(define (domain porch))"), "\ud800"])
def test_nonsense_ends_after_the_rounds_with_no_pass(team, nonsense):
    result, server = team(developer=[nonsense], rounds=3)
    assert not result.passed
    assert server.roles == ["developer"] * 3


def test_the_best_draft_is_kept_and_not_the_last(team, out):
    worse = LIGHTS_FROM_AFAR.replace("(and (at ?from) (path ?from ?to))", "(at ?from)")
    result, _ = team(developer=[pddl(UNREADABLE), pddl(LIGHTS_FROM_AFAR), pddl(worse), pddl("(")], rounds=4)
    assert (result.passed, result.verdict.draft) == (False, 2)
    assert (out / "domain.pddl").read_text() == LIGHTS_FROM_AFAR


def test_a_draft_cannot_pass_by_making_a_test_malformed(team, spec):
    spec.write_text(SPEC.replace("## Predicates", "Facts:"))
    renamed = LIGHTS_FROM_AFAR.replace("(lit ", "(burning ")
    result, _ = team(developer=[pddl(LIGHTS_FROM_AFAR), pddl(renamed)], rounds=2)
    assert (result.passed, result.verdict.draft) == (False, 1)


@pytest.mark.parametrize("verdict", [ruling("dark", False), ruling("dark", True, "nobody walks in the dark")])
def test_a_disputed_test_falls_unless_the_spec_really_says_so(team, out, verdict):
    result, _ = team(
        developer=[pddl(RIGHT), 'DISPUTE "dark": the spec asks only for a path'],
        tester=[units(WALK, LIGHT, NO_WALK_IN_THE_DARK)],
        judge=[verdict],
    )
    assert result.passed
    assert result.verdict.withdrawn == ["dark"]
    assert (out / "domain.pddl").read_text() == RIGHT
    assert "dark" not in [test.name for test in load_suite(out).tests]


def test_a_change_made_for_a_test_that_then_falls_is_undone(team, out):
    needless = edit("(and (at ?from) (path", "(and (not (lit ?from)) (at ?from) (path")
    result, _ = team(
        developer=[pddl(RIGHT), needless + "**DISPUTE** `dark`: not in the spec"],
        tester=[units(WALK, LIGHT, NO_WALK_IN_THE_DARK)],
        judge=[ruling("dark", False)],
    )
    assert (result.drafts, result.verdict.draft) == (2, 1)
    assert (out / "domain.pddl").read_text() == RIGHT


def test_a_test_that_the_spec_bears_out_stands_and_is_judged_once(team):
    result, server = team(
        developer=[pddl(LIGHTS_FROM_AFAR), "DISPUTE light: no", "DISPUTE light: still no", REPAIR],
        judge=[ruling("light", True, "Light the lantern where the person stands")],
    )
    assert (result.passed, result.verdict.draft, result.verdict.withdrawn) == (True, 4, [])
    assert server.roles.count("judge") == 1
    assert "because the spec says: Light the lantern" in server.prompts("developer")[2]


def test_a_developers_word_alone_removes_no_test(team):
    result, _ = team(developer=[pddl(LIGHTS_FROM_AFAR), "DISPUTE light: no"], judge=["hmm"], rounds=3)
    assert not result.passed


def test_malformed_tests_go_back_to_the_tester_and_never_to_the_developer(team):
    bad = [{**LIGHT, "action": "(ignite a)"}, {"name": "no action"}]
    result, server = team(developer=[pddl(RIGHT)], tester=[units(WALK, *bad), units(LIGHT)])
    assert server.roles == ["developer", "tester", "tester"]
    assert "ignite" in server.prompts("tester")[1]
    assert result.verdict.outcomes == {"walk": "passed", "light": "passed"}


def test_the_second_round_aims_at_what_is_uncovered_and_can_find_a_fault(team):
    result, server = team(developer=[pddl(LIGHTS_FROM_AFAR), REPAIR], tester=[units(WALK), units(LIGHT)])
    assert "light" in server.prompts("tester")[1].partition("No test answers")[2]
    assert (result.passed, result.verdict.draft) == (True, 2)


@pytest.mark.parametrize("backend", ["local", "docker"])
def test_python_tests_run_in_the_sandbox_and_their_failure_is_repaired(team, out, backend, monkeypatch):
    if backend == "docker" and not os.environ.get("WORLDGEN_TEST_DOCKER"):
        pytest.skip("source .ci/docker first")
    monkeypatch.setenv("WORLDGEN_SANDBOX", backend)
    code = (
        "def test_afar(world):\n"
        "    assert not world.start(objects='a b - place', state='(at a)').allows('(light b)')\n"
    )
    tests = units(WALK, python=[{"name": "test_afar", "code": code}])
    result, _ = team(developer=[pddl(LIGHTS_FROM_AFAR), REPAIR], tester=[tests])
    assert (result.passed, result.verdict.draft) == (True, 2)
    assert result.verdict.outcomes["test_afar"] == "passed"
    assert (out / "tests" / "test_afar.py").read_text() == code


def test_traces_are_checked_with_no_tester(spec, out, tmp_path):
    refused = {"objects": {"a": "place"}, "state": [], "action": "(light a)", "ok": False, "next_state": []}
    (traces := tmp_path / "traces.jsonl").write_text(json.dumps(refused))
    with TeamServer(developer=[pddl(LIGHTS_FROM_AFAR), REPAIR]) as server:
        assert generate_world(spec, out, model=server.settings(), traces=traces).passed
    assert server.roles[:2] == ["developer", "developer"]
    (out / "domain.pddl").write_text(LIGHTS_FROM_AFAR)
    assert "trace-allowed" in {finding.code for finding in check(out).findings}


def test_a_repair_that_overflows_the_context_is_asked_for_more_briefly(team):
    result, server = team(developer=[pddl(UNREADABLE), OVERFLOW, pddl(RIGHT)], tester=[OVERFLOW])
    assert result.passed
    _, full, brief = server.prompts("developer")
    assert len(brief) < len(full)


def test_knowledge_in_the_spec_is_saved(team, spec, out):
    spec.write_text(SPEC + "\n## Knowledge\n\n- `lightable`: lantern\n")
    result, _ = team(developer=[pddl(RIGHT)])
    assert result.world.knowledge().facts == {"lightable lantern": True}


def test_edits_forgive_spacing_and_refuse_what_is_ambiguous():
    assert apply_edits("if a:\n    b(1,  2)\n", [("b(1, 2)\n", "c()\n")]) == "if a:\n    c()\n"
    for old in ("(at ?from)", "(nowhere)", " "):
        with pytest.raises(UnusableReply):
            apply_edits(RIGHT, [(old, "")])
