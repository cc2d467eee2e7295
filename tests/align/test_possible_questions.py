from itertools import combinations

from worldgen.align.by_kind.designer import _with_questions
from worldgen.align.by_kind.possible import possible_questions
from worldgen.align.by_kind.questions import Question
from worldgen_planner import Atom, GroundTask, parse_domain, parse_problem
from worldgen_planner.model import Not, all_of

DOMAIN = """(define (domain shed) (:requirements :strips)
  (:predicates (sharp ?t) (heavy ?t) (fits ?t ?u) (held ?t))
  (:action take :parameters (?t ?u) :precondition (and) :effect (held ?t)))"""
PROBLEM = """(define (problem one) (:domain shed) (:objects saw anvil)
  (:init (sharp saw) (heavy anvil) (fits saw anvil)) (:goal (held saw)))"""


def test_only_questions_that_cannot_be_asked_are_dropped():
    domain = parse_domain(DOMAIN).value
    problem = parse_problem(PROBLEM, domain).value
    atoms = [Atom(name, ("?t",)) for name in ("sharp", "heavy", "held")]
    atoms += [Atom("fits", ("?t", "?u")), Atom("fits", ("?t", "anvil")), Atom("=", ("?t", "saw"))]
    pairs = combinations([*atoms, *map(Not, atoms)], 2)
    questions = {f"question {at}": Question("take", all_of(*pair)) for at, pair in enumerate(pairs)}
    task = GroundTask(_with_questions(domain, questions), problem)
    askable = {questions.get(task.step(at).name) for at in range(task.operator_count)} - {None}
    kept = possible_questions(list(questions.values()), domain, problem)
    assert len(askable) > 20
    assert askable <= set(kept)
    assert Question("take", all_of(*atoms[:2])) not in kept
