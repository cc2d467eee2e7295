import pytest

from worldgen.checks.pddl import mend
from worldgen_planner import parse_domain

CLEAN = """(define (domain d) ; (:requirements) in a comment
  (:requirements :typing :negative-preconditions)
  (:types room - place place)
  (:predicates (lit ?a - room) (next ?a ?b - room))
  (:action light :parameters (?a - room) :precondition (not (lit ?a)) :effect (lit ?a)))
"""


@pytest.mark.parametrize(
    "broken",
    [
        f"Here it is:\n```pddl\n{CLEAN}```\nEnjoy (really).",
        f"The domain:\n{CLEAN}That is all.",
        CLEAN.replace(" :negative-preconditions", ""),
        CLEAN.replace("(:requirements :typing :negative-preconditions)", ""),
        CLEAN.replace(":typing", ":types"),
        CLEAN.replace("- room", "-room"),
        CLEAN.replace("?a ?b", "?a,?b"),
        CLEAN.replace("place place", "place place object"),
        CLEAN.replace("(:types", "(:types object - object"),
        CLEAN.replace("place place", "place place object - object"),
        CLEAN.replace("(lit ?a)))", "(lit ?a))"),
        CLEAN + ")",
    ],
)
def test_a_fault_with_one_right_fix_is_mended(broken):
    text, fixes = mend(broken)
    reading = parse_domain(text)
    assert (reading.value, reading.diagnostics) == (parse_domain(CLEAN).value, ())
    assert fixes
    assert "in a comment" in text


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "",
        "no PDDL here",
        CLEAN.replace("(not (lit ?a))", "(not (lit ?a)"),
        CLEAN[:-30],
        CLEAN + "(:goal x)",
    ],
)
def test_all_else_is_left_alone(text):
    assert mend(text) == (text, [])


@pytest.mark.parametrize("functions", ["", "(:functions (toll))"])
def test_total_cost_is_declared(functions):
    action = "(:action a :effect (increase (total-cost) 1))"
    text, made = mend(f"(define (domain d) (:requirements :action-costs) {functions} {action})")
    assert (made, parse_domain(text).diagnostics) == (["declared total-cost"], ())
