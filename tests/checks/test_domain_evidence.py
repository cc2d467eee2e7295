"""A domain is verified only if its tests would notice each small change to it."""

import json
from pathlib import Path

import pytest

import worldgen
from scripted_team import LIGHT, RIGHT, SPEC, WALK
from worldgen.checks.pddl.evidence import domain_evidence
from worldgen.checks.pddl.mutations import action_mutants
from worldgen.checks.pddl.suite import Suite
from worldgen_planner import parse_domain

DOMAINS = Path(__file__).parents[2] / "domains"
ONE_PLACE = {"name": "one", "always": "(forall (?a ?b - place) (imply (and (at ?a) (at ?b)) (= ?a ?b)))"}
TANK = """(define (domain tank) (:requirements :numeric-fluents) (:functions (water) (size))
  (:action pour :parameters () :precondition (<= (+ (water) 2) (size)) :effect (increase (water) 2)))"""
POUR = {"name": "pour", "state": "(= (water) 1) (= (size) 9)", "action": "(pour)", "effect": "(= (water) 3)"}


def evidence(text=RIGHT, spec=SPEC, **groups):
    return domain_evidence(text, spec=spec, suite=Suite.model_validate(groups))


def gaps(*args, **groups):
    return [gap.text for gap in evidence(*args, **groups).gaps]


def without(unit, field):
    return {key: value for key, value in unit.items() if key != field}


def test_unit_tests_alone_can_catch_every_mutant():
    found = evidence(units=[WALK, LIGHT])
    assert (found.gaps, found.survived) == ([], 0) and found.caught > 15


def test_the_mutants_drop_negate_and_swap():
    domain = parse_domain(RIGHT).value
    changes = {mutant.change for mutant in action_mutants(domain, domain.actions["walk"])}
    assert changes >= {
        "lacks the condition (at ?from)",
        "has (not (at ?from)) in place of the condition (at ?from)",
        "has (path ?to ?from) in place of the condition (path ?from ?to)",
        "lacks the effect (at ?to)",
        "has the effect (not (at ?to)) in place of (at ?to)",
        "has the effect (at ?from) in place of (at ?to)",
    }


def test_an_action_that_no_test_takes_is_a_gap():
    assert gaps(units=[WALK]) == ["no test shows light working"]


def test_an_action_that_is_never_refused_is_a_gap():
    assert "no test shows light being refused" in gaps(units=[WALK, without(LIGHT, "needs")])


def test_a_condition_that_no_test_needs_is_a_gap():
    assert gaps(units=[WALK, {**LIGHT, "needs": "(at a)"}]) == [
        "no test notices if light lacks the condition (not (lit ?p))"
    ]


def test_an_effect_that_no_test_states_is_a_gap():
    assert "no test notices if light lacks the effect (lit ?p)" in gaps(
        units=[WALK, without(LIGHT, "effect")]
    )


def test_a_question_is_the_same_whichever_way_the_draft_reads_the_fact():
    loose = {**WALK, "state": "(at a) (path a b) (lit a)"}
    asked = []
    for guard in ("(lit ?from)", "(not (lit ?to))"):
        text = RIGHT.replace("(and (at ?from) (path", f"(and {guard} (at ?from) (path")
        asked.append({gap.question for gap in evidence(text, units=[loose, LIGHT]).gaps})
    assert asked[0] == asked[1] and len(asked[0]) == 1
    assert "(lit a) (lit b)" in asked[0].pop()


def test_a_change_that_shows_only_in_states_that_a_proved_invariant_rules_out_is_harmless():
    alone = RIGHT.replace("(at ?p) (not", "(at ?p) (forall (?q - place) (imply (at ?q) (= ?q ?p))) (not")
    units = [WALK, {**LIGHT, "objects": "a b - place"}]
    assert gaps(alone, units=units)
    proved = evidence(alone, units=units, invariants=[ONE_PLACE])
    assert proved.harmless and not proved.gaps


def test_an_invariant_that_rules_out_the_tests_own_states_excuses_nothing():
    nowhere = {"name": "nowhere", "always": "(forall (?p - place) (not (at ?p)))"}
    assert gaps(units=[WALK, {**LIGHT, "needs": "(at a)"}], invariants=[nowhere])


def test_a_scenario_catches_what_it_depends_on():
    far = {"name": "far", "objects": "a b - place", "state": "(at a)", "goal": "(lit b)", "solvable": False}
    weak = [WALK, {**LIGHT, "needs": "(not (lit a))"}]
    assert gaps(units=weak) == ["no test notices if light lacks the condition (at ?p)"]
    assert gaps(units=weak, scenarios=[far]) == []


def test_an_action_with_no_condition_needs_the_spec_or_the_tests_to_say_so():
    free = RIGHT.replace("(and (at ?p) (not (lit ?p)))", "(and)")
    plain = without(LIGHT, "needs")
    assert gaps(free, units=[WALK, plain]) == ["no test shows light being refused"]
    assert gaps(free, units=[WALK, {**plain, "ignores": "(at a) (lit a)"}]) == []
    assert (
        gaps(free, "A lantern may be lit at any time.\n- `light`: it always works.", units=[WALK, plain])
        == []
    )


def test_a_threshold_has_to_be_tried_from_both_sides():
    far_off = {"name": "full", "state": "(= (water) 20) (= (size) 9)", "action": "(pour)", "allowed": False}
    found = evidence(TANK, "", units=[POUR, far_off])
    assert (
        "no test notices if pour has (< (+ (water) 2) (size)) in place of the condition" in found.gaps[0].text
    )
    assert all("(water)" in gap.question and " 7" not in gap.question for gap in found.gaps)
    assert gaps(TANK, "", units=[{**POUR, "needs": "(<= (water) 7)"}]) == []


def test_a_derived_predicates_rule_is_mutated_too():
    text = """(define (domain d) (:requirements :derived-predicates) (:predicates (a) (b) (both) (done))
      (:derived (both) (and (a) (b))) (:action go :parameters () :precondition (both) :effect (done)))"""
    unit = {"name": "go", "state": "(a) (b)", "action": "(go)", "effect": "(done)", "needs": "(a)"}
    assert gaps(text, "", units=[unit]) == ["no test notices if both lacks the condition (b)"]
    assert gaps(text, "", units=[{**unit, "needs": "(a) (b)"}]) == []


def test_traces_earn_it_as_unit_tests_do(tmp_path):
    def line(water, ok):
        state = [f"(= (water) {water})", "(= (size) 9)"]
        after = {"next_state": [f"(= (water) {water + 2})"]} if ok else {}
        return json.dumps({"state": state, "action": "(pour)", "ok": ok, **after}) + "\n"

    (tmp_path / "tank.pddl").write_text(TANK)
    (tmp_path / "seen.jsonl").write_text(line(7, True) + line(8, False))
    assert worldgen.verify(tmp_path / "tank.pddl").rating == "unverified"
    assert worldgen.verify(tmp_path / "tank.pddl", traces=tmp_path / "seen.jsonl").rating == "verified"


@pytest.mark.parametrize("name", ["canal", "fleet"])
def test_a_shipped_world_is_verified(name):
    verdict = worldgen.verify(DOMAINS / name)
    assert (verdict.rating, verdict.gaps) == ("verified", [])
