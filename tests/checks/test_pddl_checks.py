"""Each check has a broken domain or test that makes it fire, and stays quiet on the right one."""

import json

import pytest

from worldgen.checks.pddl import check_domain, read_traces, search, structure
from worldgen.checks.pddl.suite import Suite, load_suite, save_suite
from worldgen.errors import InputError
from worldgen.sandboxing import start_sandbox
from worldgen_planner import GroundTask, LimitExceeded, parse_domain, parse_problem, validate

DOMAIN = """(define (domain yard) (:requirements :adl :typing)
  (:types place crate)
  (:predicates (at ?p - place) (road ?a ?b - place) (on ?c - crate ?p - place) (held ?c - crate) (free))
  (:action go :parameters (?a ?b - place)
    :precondition (and (at ?a) (road ?a ?b)) :effect (and (not (at ?a)) (at ?b)))
  (:action lift :parameters (?c - crate ?p - place)
    :precondition (and (at ?p) (on ?c ?p) (free)) :effect (and (held ?c) (not (on ?c ?p)) (not (free))))
  (:action drop :parameters (?c - crate ?p - place)
    :precondition (and (at ?p) (held ?c)) :effect (and (on ?c ?p) (free) (not (held ?c)))))"""
OBJECTS, STATE = "x y - place c d - crate", "(at x) (road x y) (on c x) (on d y) (free)"
PROBLEM = f"(define (problem p) (:domain yard) (:objects {OBJECTS}) (:init {STATE}) (:goal (on c y)))"
START = {"objects": OBJECTS, "state": STATE}
LIFT = {
    "name": "lift",
    **START,
    "action": "(lift c x)",
    "effect": "(held c) (not (on c x)) (not (free))",
    "needs": "(at x) (on c x) (free)",
    "ignores": "(road x y)",
}
ONE_LOAD = {
    "name": "one load",
    "always": "(forall (?c ?d - crate) (imply (and (held ?c) (held ?d)) (= ?c ?d)))",
}
BUSY = {"name": "busy", "always": "(forall (?c - crate) (imply (held ?c) (not (free))))"}
NO_FREE_HAND = ("(on ?c ?p) (free)) :effect", "(on ?c ?p)) :effect")


def check(edit=("", ""), problem=None, traces=(), sandbox=None, **tests):
    assert edit[0] in DOMAIN
    problems = {"p.pddl": problem} if problem else {}
    text, suite = DOMAIN.replace(*edit), Suite(**tests)
    return check_domain(
        text, suite=suite, problems=problems, traces=traces, sandbox=sandbox, portability=False
    )


def codes(report):
    return {(finding.severity, finding.code) for finding in report.findings}


def test_the_right_domain_passes_everything():
    scenarios = [{"name": "carry", **START, "goal": "(on c y)", "cost": 3}]
    report = check(problem=PROBLEM, units=[LIFT], invariants=[ONE_LOAD, BUSY], scenarios=scenarios)
    assert report.findings == []
    assert [result.outcome for result in report.results] == ["passed"] * 4


@pytest.mark.parametrize(
    ("edit", "severity", "code"),
    [
        (("(road ?a ?b))", "(road ?a ?b) (not (at ?a)))"), "error", "impossible-precondition"),
        (
            ("(road ?a ?b))", "(road ?a ?b) (forall (?p - place) (not (at ?p))))"),
            "error",
            "impossible-precondition",
        ),
        (("(at ?b))", "(at ?b) (when (not (at ?a)) (free)))"), "warning", "impossible-condition"),
        (("(and (not (at ?a)) (at ?b))", "(at ?a)"), "warning", "no-effect"),
        (("(at ?b))", "(at ?b) (free) (not (free)))"), "warning", "added-and-deleted"),
        (("(?a ?b - place)", "(?a ?b ?z - place)"), "warning", "unused-parameter"),
        (("(:predicates", "(:predicates (spare)"), "warning", "unused-predicate"),
        (("(on ?c ?p) (free) (not", "(on ?c ?p) (not"), "warning", "never-made"),
    ],
)
def test_a_fault_in_the_domain_alone(edit, severity, code):
    assert codes(check(edit)) == {(severity, code)}


def test_an_impossible_precondition_is_cut_down_to_the_clash():
    (finding,) = check(("(road ?a ?b))", "(road ?a ?b) (not (at ?a)))")).findings
    assert finding.message.endswith("no state has (at ?a) (not (at ?a))")
    assert finding.line == 4


def test_it_says_when_it_has_no_work_left_for_the_logic(monkeypatch):
    monkeypatch.setattr(structure, "PROOF_WORK", 0)
    assert codes(check(("(road ?a ?b))", "(or (road ?a ?b) (free)))"))) == {("warning", "not-checked")}


def test_problems():
    assert codes(check(problem=PROBLEM.replace("(on c y)", "(on c x)"))) == {("warning", "trivial-problem")}
    assert codes(check(problem=PROBLEM.replace("(on c y)", "(on d x)"))) == {("error", "unsolvable-problem")}
    assert codes(check(problem=PROBLEM.replace("(road x y)", "").replace("(on c y)", "(held c)"))) == {
        ("warning", "never-made"),
        ("warning", "never-applicable"),
    }


def test_an_action_that_only_deletes_rule_out_is_never_applicable():
    (finding,) = check(
        ("(road ?a ?b))", "(road ?a ?b) (free) (exists (?c - crate) (held ?c)))"),
        PROBLEM.replace("(on c y)", "(held c)"),
    ).findings
    assert (finding.code, finding.message.split()[0]) == ("never-applicable", "go")


def test_other_parsers_are_asked():
    assert check_domain(DOMAIN).findings == []
    assert codes(check_domain(DOMAIN.replace(":adl :typing", ":strips"))) >= {("warning", "not-portable")}


@pytest.mark.parametrize(
    ("edit", "change", "code", "says"),
    [
        (NO_FREE_HAND, {}, "wrongly-allowed", "should be refused without (free)"),
        (("(on ?c ?p) (free)) :e", "(held ?c) (free)) :e"), {}, "wrongly-refused", "it needs (held c)"),
        (
            ("(not (free))", "(not (at ?p))"),
            {},
            "wrong-effect",
            "make (not (free)), and should not make (not (at x))",
        ),
        (
            ("(free)) :e", "(free) (exists (?q - place) (road ?p ?q))) :e"),
            {},
            "wrongly-refused",
            "without (road x y)",
        ),
        (("", ""), {"cost": 2}, "wrong-cost", "should cost 2, but costs 1"),
    ],
)
def test_a_failed_unit(edit, change, code, says):
    report = check(edit, units=[LIFT | change])
    (result,) = report.results
    (finding,) = result.findings
    assert (result.outcome, finding.code, report.faults) == ("failed", code, [finding])
    assert finding.message.startswith('test "lift": ')
    assert says in finding.message


@pytest.mark.parametrize(
    ("kind", "test", "says"),
    [
        ("units", LIFT | {"state": "(att x)"}, "did you mean at?"),
        ("units", LIFT | {"state": "(at c)"}, "must be a place"),
        ("units", LIFT | {"state": "(at x)) (:goal (free)"}, "an extra )"),
        ("units", LIFT | {"action": "(lift c)"}, "takes 2 arguments"),
        ("units", LIFT | {"action": "(lift c z)"}, "object z"),
        ("units", LIFT | {"action": "(hoist c x)"}, "no action hoist"),
        ("units", LIFT | {"needs": "(held c)"}, "the state does not"),
        ("units", LIFT | {"effect": "(or (free) (held c))"}, "expected a basic fact"),
        ("units", LIFT | {"allowed": False}, "refused has no effect"),
        ("invariants", {"name": "i", "always": "(held ?c)"}, "variable ?c"),
        ("invariants", {"name": "i", "always": ""}, "no condition"),
        ("invariants", {"name": "i", "always": "(not (free))"}, "very start of p.pddl"),
        ("scenarios", {"name": "s", **START, "goal": "(free)", "solvable": False}, "holds at the start"),
    ],
)
def test_a_malformed_test_is_not_the_domains_fault(kind, test, says):
    report = check(problem=PROBLEM, **{kind: [test]})
    (finding,) = report.findings
    assert (report.results[0].outcome, finding.code, finding.file) == ("malformed", "bad-test", "tests.json")
    assert says in finding.message
    assert not report.passed
    assert report.faults == []


def test_tests_are_skipped_when_the_domain_cannot_be_read():
    assert check(("(at ?b)", "(at ?q)"), units=[LIFT]).results[0].outcome == "skipped"


def test_an_invariant_is_broken_by_a_shortest_plan():
    report = check(NO_FREE_HAND, PROBLEM, invariants=[ONE_LOAD])
    (finding,) = report.faults
    assert finding.code == "broken-invariant"
    assert finding.counterexample["plan"] == ["(lift c x)", "(go x y)", "(lift d y)"]


def test_an_invariant_that_is_true_but_not_inductive_is_undecided():
    (result,) = check(problem=PROBLEM, invariants=[ONE_LOAD]).results
    assert result.outcome == "undecided"
    assert result.findings[0].counterexample["action"].startswith("(lift ")


def test_a_wrong_rule_breaks_an_invariant_before_any_action():
    rule = ("(free))\n  (:action go", "(free) (busy)) (:derived (busy) (free)) (:action go")
    report = check(rule, PROBLEM, invariants=[{"name": "i", "always": "(not (and (busy) (free)))"}])
    assert [finding.code for finding in report.faults] == ["broken-invariant"]


def test_no_proof_leans_on_a_broken_invariant():
    report = check((" (not (free))", ""), PROBLEM, invariants=[ONE_LOAD, BUSY])
    assert [result.outcome for result in report.results] == ["failed", "failed"]


@pytest.mark.parametrize(
    ("scenario", "code"),
    [
        ({"goal": "(on d x)"}, "unsolvable-scenario"),
        ({"goal": "(on c y)", "solvable": False}, "cheat"),
        ({"goal": "(on c y)", "cost": 4}, "wrong-cost"),
    ],
)
def test_a_failed_scenario(scenario, code):
    assert codes(check(scenarios=[{"name": "s", **START, **scenario}])) == {("error", code)}


def test_where_the_planner_gives_up_random_walks_still_find_a_cheat(monkeypatch):
    def give_up(*_, **__):
        raise LimitExceeded("no time")

    monkeypatch.setattr(search, "solve", give_up)
    cheat, safe = (
        {"name": goal, **START, "goal": goal, "solvable": False} for goal in ("(on c y)", "(on d x)")
    )
    assert [result.outcome for result in check(scenarios=[cheat, safe]).results] == ["failed", "undecided"]

    domain = parse_domain(DOMAIN).value
    problem = parse_problem(PROBLEM, domain).value
    assert validate(domain, problem, search.random_walk(GroundTask(domain, problem))).valid


def test_coverage_names_what_no_test_pins_down():
    def gaps(unit):
        return [gap for gap in check(units=[unit]).uncovered if "lift" in gap]

    assert gaps(LIFT) == []
    assert gaps(LIFT | {"needs": "(at x) (on c x)"}) == ["no test has lift refused only for lack of (free)"]
    assert len(gaps(LIFT | {"effect": None})) == 3
    assert "no test takes the action go" in check(units=[LIFT]).uncovered


LINE = {
    "objects": {"x": "place", "Y": "Place"},
    "state": ["(at x)", "(road x y)"],
    "action": "(GO x y)",
    "ok": True,
    "next_state": ["(at y)", "(road x y)"],
}


def traces(tmp_path, *lines):
    path = tmp_path / "seen.jsonl"
    path.write_text("\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines))
    return read_traces(path)


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"ok": False}, "trace-allowed"),
        ({"action": "(go y x)"}, "trace-refused"),
        ({"action": "(fly x y)"}, "trace-refused"),
        ({"next_state": ["(road x y)"]}, "trace-effect"),
        ({key: [*LINE[key], "(wet x)"] for key in ("state", "next_state")}, "trace-vocabulary"),
        ({"objects": {"x": "room", "y": "room"}}, "trace-vocabulary"),
    ],
)
def test_a_mispredicted_transition_is_reported_once(tmp_path, change, code):
    refused = LINE | {"action": "(fly x)", "ok": False}
    (finding,) = check(traces=traces(tmp_path, LINE, "", refused, LINE | change, LINE | change)).faults
    assert (finding.code, finding.line) == (code, 4)
    assert "and 1 more of 4" in finding.message


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("{", "one JSON object"),
        ("[]", "found a list"),
        ("[", "found a list"),
        (LINE | {"state": ["(at ?x)"]}, "state"),
        ({}, "ok"),
    ],
)
def test_a_bad_line_of_a_trace_is_named(tmp_path, line, says):
    with pytest.raises(InputError, match=rf"seen.jsonl:2: .*{says}"):
        traces(tmp_path, LINE, line)


def test_a_suite_is_saved_and_loaded(tmp_path):
    suite = Suite(units=[LIFT], invariants=[BUSY], python=[{"name": "test_a", "code": "pass\n"}])
    save_suite(tmp_path, suite)
    assert load_suite(tmp_path) == suite


@pytest.mark.parametrize(
    ("saved", "says"),
    [
        ({"format": 2}, "format 2"),
        ({"unit": []}, "unit: Extra"),
        ({"units": [LIFT, LIFT]}, "2 tests"),
        ([], "an object"),
    ],
)
def test_a_bad_suite_is_refused(tmp_path, saved, says):
    (tmp_path / "tests.json").write_text(json.dumps(saved))
    with pytest.raises(InputError, match=says):
        load_suite(tmp_path)


def test_a_repeated_key_does_not_drop_tests(tmp_path):
    (tmp_path / "tests.json").write_text('{"units": [], "units": []}')
    with pytest.raises(InputError, match="'units' 2 times"):
        load_suite(tmp_path)


def test_python_tests_run_in_the_sandbox():
    begin = f"def test_it(world):\n    start = world.start({OBJECTS!r}, {STATE!r})\n    "
    bodies = {
        "passed": "assert start.after('(lift c x)').holds('(held c)') and '(go x y)' in start.actions()",
        "failed": "assert not start.after('(lift c x)', '(go x y)').allows('(lift d y)')",
        "malformed": "start.allows('(hoist c)')",
    }
    python = [{"name": f"test_{name}", "code": begin + body} for name, body in bodies.items()]
    python.append({"name": "test_nothing", "code": "x = 1"})
    with start_sandbox("local") as sandbox:
        report = check(NO_FREE_HAND, sandbox=sandbox, python=python)
    assert [result.outcome for result in report.results] == [*bodies, "malformed"]
    assert [(item.code, item.file, item.line) for item in report.faults] == [
        ("test-failed", "tests/test_failed.py", 3)
    ]
    assert {result.outcome for result in check(python=python).results} == {"skipped"}
