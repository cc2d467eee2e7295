"""Why there is no plan: the cause, in the task's own names."""

from pathlib import Path

import pytest

from worldgen_planner import Limits, read_domain, read_problem, solve

FAULTS = Path(__file__).parents[1] / "data" / "faults"
KILN = """(:predicates (fired)) (:functions (heat) (wood) (cash) (mass))
  (:action buy :precondition (>= (cash) 2.5) :effect (and (decrease (cash) 2.5) (increase (wood) 1)))
  (:action stoke :precondition (>= (wood) 1) :effect (and (decrease (wood) 1) (increase (heat) 300)))
  (:action fire :precondition (>= (heat) 600) :effect (and (fired) (decrease (heat) (/ 100 (mass)))))"""


def reason(domain, problem, **options):
    rules = read_domain(FAULTS / domain).value
    return solve(rules, read_problem(FAULTS / problem, rules).value, **options).reason


@pytest.mark.parametrize("optimal", [False, True])
def test_goals_that_exclude_each_other_need_no_search(optimal):
    assert reason(
        "gallery/domain.pddl", "gallery/problem.pddl", optimal=optimal, limits=Limits(work=10**6)
    ) == (
        "the goals (hangs p1 h1) and (bare h1) hold together in no reachable state:"
        " hang makes (hangs p1 h1) and undoes (bare h1)"
    )


def test_a_long_chain_is_followed_to_what_nothing_brings_about():
    told = reason("lab/world/domain.pddl", "lab/no-free-analyser.pddl")
    assert "(analyser-free ?a) holds for nothing at the start, and nothing can bring it about" in told


def test_an_amount_that_is_kept_in_a_table_is_blamed_with_its_row():
    told = reason("fleet/lookup-domain.pddl", "fleet/flat-battery.pddl")
    assert "drive, where (at r1 dock) (aisle dock bay) (battery r1 l11)" in told
    assert "would need (safe-level l0)" in told


@pytest.mark.parametrize(
    ("numbers", "ending"),
    [
        ("(= (cash) 2) (= (wood) 0) (= (mass) 1)", "would need (>= (cash) 2.5), and (cash) stays at 2"),
        ("(= (cash) 9) (= (mass) 1)", "(wood) never has a value"),
        ("(= (cash) 9) (= (wood) 0) (= (mass) 0)", "but (mass) is 0, so it divides by zero"),
        (
            "(= (cash) 3) (= (wood) 0) (= (mass) 1)",
            "there would be a plan if buy did not need (>= (cash) 2.5)",
        ),
    ],
)
def test_the_amount_that_falls_short_is_named(task, numbers, ending):
    assert solve(*task(KILN, f"(:init (= (heat) 20) {numbers}) (:goal (fired))")).reason.endswith(ending)


def test_one_object_of_several_is_named_as_an_example(task):
    rooms = """(:requirements :numeric-fluents) (:predicates (booked) (free ?r)) (:functions (seats ?r))
      (:action book :parameters (?r) :precondition (and (free ?r) (>= (seats ?r) 61)) :effect (booked))"""
    problem = "(:objects den hall) (:init (free den) (free hall) (= (seats den) 14) (= (seats hall) 60))"
    problem += " (:goal (booked))"
    assert "book would need, for example, (>= (seats den) 61)" in solve(*task(rooms, problem)).reason


def test_a_goal_beyond_a_bound_is_told_the_bound(task):
    tank = """(:functions (level))
      (:action pour :precondition (<= (level) 8) :effect (increase (level) 2))"""
    told = solve(*task(tank, "(:init (= (level) 0)) (:goal (>= (level) 11))")).reason
    assert told == "the goal (>= (level) 11) cannot be reached: (level) is never below 0 or above 10"


def test_an_action_that_changes_a_number_in_two_ways_is_named(task):
    domain = """(:predicates (reset)) (:functions (x))
      (:action clear :effect (and (reset) (increase (x) 1) (assign (x) 0)))"""
    told = solve(*task(domain, "(:init (= (x) 5)) (:goal (reset))")).reason
    assert told.endswith("clear changes (x) in two ways at once, so its result is undefined")
