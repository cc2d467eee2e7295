import pytest

from worldgen.align.rewriting import rewritten
from worldgen_planner import parse_domain

HEAD = """(define (domain d) (:requirements :adl :action-costs)
(:predicates (a) (b) (c) (p ?x) (q ?x ?y)) (:functions (total-cost))
(:action Go :parameters (?X ?y)
"""

# Each is the text of an action's fields, and what it must become.
EDITS = [
    (":precondition (AND (A) (B) (C))", ":precondition (AND (A) (C))"),
    (
        ":precondition (and (a) ; why a\n  (b) ; why b\n  (c))",
        ":precondition (and (a) ; why a\n  ; why b\n  (c))",
    ),
    (":precondition (and (a)\n  (b)\n  (c))", ":precondition (and (a))"),
    (":precondition (and (a) ; why a\n  (b))", ":precondition (and (a) ; why a\n  )"),
    (
        ":precondition (and (a) (not ; inside\n (b)))",
        ":precondition (and (a) ; inside\n                       )",
    ),
    (":precondition (and\n\t(A)\n\t(B)) ; why b\n", ":precondition (and\n\t(A)\n\t(B) ; why b\n\t(c))\n"),
    (":precondition (P ?X) ; why\n", ":precondition (and (P ?X) (b)) ; why\n"),
    (":precondition (P ?X)", ":precondition (and)"),
    (":precondition ()", ":precondition (a)"),
    (":precondition (and (Q ?X ?y) (A))", ":precondition (and (q ?y ?x) (A))"),
    (
        ":precondition (FORALL (?Z) (IMPLY (P ?Z) (Q ?Z ?y)))",
        ":precondition (FORALL (?Z) (IMPLY (P ?Z) (q ?y ?z)))",
    ),
    (":precondition (OR (A) (B) (C))", ":precondition (OR (A) (C))"),
    (":effect (AND (A) (Increase (total-cost) 2))", ":effect (AND (Increase (total-cost) 2) (b))"),
    (":effect (increase (total-cost) 2)", ":effect (and (increase (total-cost) 2) (b))"),
    (":effect (WHEN (A) (AND (B) (C)))", ":effect (WHEN (A) (AND (C)))"),
    (":effect (WHEN (A) (AND (B) (C)))", ":effect (WHEN (and (A) (p ?x)) (AND (B) (C)))"),
    (":effect (WHEN (A) (AND (B) (C)))", ":effect (and (WHEN (A) (AND (C))) (b))"),
    (":effect (WHEN (A) (B))", ":effect (WHEN (A) (and (B) (c)))"),
    (":effect (WHEN (A) (B))", ":effect (WHEN (A) (c))"),
    (":effect (FORALL (?Z) (WHEN (Q ?Z ?y) (P ?Z)))", ":effect (FORALL (?Z) (WHEN (q ?y ?z) (P ?Z)))"),
    (":effect (and (A) (FORALL (?Z) (WHEN (A) (P ?Z))))", ":effect (and (A))"),
]


def action(fields):
    other = "\n:effect (A)" if ":effect" not in fields else "\n:precondition (A)"
    return f"{HEAD}{fields}{other}))"


@pytest.mark.parametrize(("old", "new"), EDITS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_only_what_changed_is_edited(old, new, line_end):
    old, new = (action(fields).replace("\n", line_end) for fields in (old, new))
    assert rewritten(old, parse_domain(new).value) == new


def test_what_the_text_lacks_is_added(caplog):
    old = """(define (domain d) ; mine
  (:types box)
  (:predicates (Open ?b - box))
  (:action shut :parameters (?b - box)) ; to do
  (:action lift :parameters (?b - box) :effect (Open ?b)))"""
    new = """(define (domain d) (:types box) (:constants safe - box) (:predicates (open ?b - box) (lit))
      (:action shut :parameters (?b - box) :precondition (open ?b) :effect (not (open ?b)))
      (:action lift :parameters (?b - box) :precondition (not (= ?b safe)) :effect (open ?b))
      (:action light :parameters () :precondition (not (lit)) :effect (lit)))"""
    text = rewritten(old, parse_domain(new).value)
    reading = parse_domain(text)
    assert reading.value.constants == {"safe": ("box",)}
    assert [len(one.effects) for one in reading.value.actions.values()] == [1, 1, 1]
    assert not reading.diagnostics
    assert all(words in text for words in ("; mine", "(?b - box) ; to do", ":effect (Open ?b)"))
    assert not caplog.text


def test_a_new_constant_gives_its_type_to_no_other(caplog):
    old = "(define (domain d) (:requirements :typing) (:types box) (:constants floor) (:predicates (a)))"
    domain = parse_domain(old).value
    domain = domain._replace(constants={**domain.constants, "safe": ("box",)})
    assert parse_domain(rewritten(old, domain)).value == domain
    assert not caplog.text


def test_a_long_precondition_is_wrapped():
    names = " ".join(f"(condition-{number})" for number in range(20))
    old = (
        f"(define (domain d) (:predicates {names})\n  (:action go\n    :precondition (and)\n    :effect ()))"
    )
    new = parse_domain(old.replace("(and)", f"(and {names})")).value
    text = rewritten(old, new)
    assert parse_domain(text).value == new
    assert max(len(line) for line in text.splitlines()[1:]) <= 102


def test_a_change_that_cannot_be_made_in_place_keeps_the_comments(caplog):
    old = action(":precondition (a) ; my words\n")
    new = parse_domain(old.replace("?X ?y", "?x")).value
    text = rewritten(old, new)
    assert parse_domain(text).value == new
    assert "; my words" in text
    assert "written anew" in caplog.text
