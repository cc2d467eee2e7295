"""Faults that nobody wrote a test for."""

from pathlib import Path

import pytest

import worldgen
from worldgen.checks.pddl import check_domain, near_invariants
from worldgen_planner import Atom, Interpreter, parse_domain, parse_problem, why_refused

CANAL = Path(__file__).parents[2] / "domains/canal"
GARAGE = """(define (domain garage) (:requirements :typing :negative-preconditions) (:types car bay booth)
  (:predicates (booked ?c - car) (clean ?c - car) (washing ?c - car ?b - bay) (busy ?b - bay)
    (spraying ?c - car ?b - booth) (ready ?b - booth))
  (:action book :parameters (?c - car) :effect (booked ?c))
  (:action wash :parameters (?c - car ?b - bay) :precondition (and (booked ?c) (not (busy ?b)))
    :effect (and (washing ?c ?b) (busy ?b) (clean ?c) (not (booked ?c))))
  (:action rinse :parameters (?c - car ?b - bay) :precondition (washing ?c ?b)
    :effect (and (not (washing ?c ?b)) (not (busy ?b))))
  (:action spray :parameters (?c - car ?b - booth) :precondition (and (clean ?c) (ready ?b))
    :effect (and (spraying ?c ?b) (not (ready ?b))))
  (:action dry :parameters (?c - car ?b - booth) :precondition (spraying ?c ?b)
    :effect (and (not (spraying ?c ?b)) (ready ?b))))"""
ONE_CAR = """(define (problem p) (:domain garage) (:objects c - car w - bay p - booth)
  (:init (ready p)) (:goal (clean c)))"""


def checked(domain, problem):
    return check_domain(domain, problems={"p.pddl": problem}, portability=False)


def warnings(domain, problem):
    return [finding for finding in checked(domain, problem).findings if finding.code == "near-invariant"]


def test_the_steps_put_a_sample_in_two_places(shared_data):
    world = shared_data / "faults/lab/world"
    text, start = (world / "domain.pddl").read_text(), (world / "problems/two.pddl").read_text()
    (finding,) = warnings(text, start)
    assert finding.message.startswith("(in-centrifuge s1 c) and (on-analyser s1 a) can hold together")

    domain = parse_domain(text).value
    interpreter = Interpreter(domain, parse_problem(start, domain).value)
    state = interpreter.problem.init
    for name, *args in (step.strip("()").split() for step in finding.counterexample["plan"]):
        assert not why_refused(interpreter, Atom(name, tuple(args)), state)
        state = interpreter.apply(Atom(name, tuple(args)), state)
    assert {"(in-centrifuge s1 c)", "(on-analyser s1 a)"} <= set(map(str, state))


def test_places_need_no_telling_names():
    (finding,) = warnings(GARAGE, ONE_CAR)
    assert finding.counterexample["plan"] == ["(book c)", "(wash c w)", "(spray c p)"]


def test_facts_that_an_action_or_a_start_has_together_raise_no_alarm():
    assert not warnings(GARAGE, ONE_CAR.replace("(ready p)", "(washing c w) (spraying c p) (booked c)"))
    both = "(:action polish :parameters (?c - car ?w - bay ?p - booth) :effect (booked ?c)"
    assert not warnings(
        f"{GARAGE[:-1]} {both} :precondition (and (washing ?c ?w) (spraying ?c ?p))))", ONE_CAR
    )


@pytest.mark.parametrize(
    ("edit", "hint"),
    [
        (("(not (free ?k)) ", ""), "add (not (free ?k)) to its effect"),
        (("(not (level ?k ?from)) ", ""), "add (not (level ?k ?from)) to its effect"),
        (("(and (afloat ?b ?r) (gate", "(and (gate"), "add (afloat ?b ?r) to its precondition"),
    ],
)
def test_a_dropped_delete_or_condition_is_named(edit, hint):
    text, problem = (CANAL / "domain.pddl").read_text(), (CANAL / "problems/passing.pddl").read_text()
    assert not warnings(text, problem)
    assert any(finding.hint.endswith(hint) for finding in warnings(text.replace(*edit), problem))


def test_what_spreads_raises_no_alarm():
    domain = """(define (domain fire) (:predicates (burning ?x) (next ?x ?y)) (:action spread
      :parameters (?x ?y) :precondition (and (burning ?x) (next ?x ?y)) :effect (burning ?y)))"""
    problem = """(define (problem p) (:domain fire) (:objects a b)
      (:init (burning a) (next a b)) (:goal (burning b)))"""
    assert checked(domain, problem).findings == []


def test_a_guess_that_was_not_settled_is_listed(monkeypatch):
    monkeypatch.setattr(near_invariants, "MAX_SEARCHES", 0)
    assert any("spraying and washing" in line for line in checked(GARAGE, ONE_CAR).not_checked)


def test_what_is_used_up_is_named_as_the_cause(shared_data):
    folder = shared_data / "faults/patching"
    (fault,) = worldgen.check(folder / "domain.pddl", [folder / "problem.pddl"]).faults
    assert "drain uses up (window-free), and no action makes it true again" in fault.message


def test_what_is_never_cleared_is_named_and_what_is_beside_the_point_is_not():
    domain = GARAGE.replace("(not (washing ?c ?b)) (not (busy ?b))", "(not (washing ?c ?b))")
    two_cars = ONE_CAR.replace("c - car", "c d - car").replace("(clean c)", "(and (clean c) (clean d))")
    assert (
        "wash sets (busy ?b), and no action makes it false again"
        in checked(domain, two_cars).faults[0].message
    )
    no_booth = ONE_CAR.replace("(ready p)", "").replace("(clean c)", "(spraying c p)")
    assert "busy" not in checked(domain, no_booth).faults[0].message
