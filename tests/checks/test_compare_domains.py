import random
from itertools import product

import pytest

from random_tasks import random_task
from worldgen.checks.pddl import compare_domains
from worldgen.checks.pddl.fragments import read_atom
from worldgen_planner import Atom, Interpreter, Problem, parse_domain, why_refused
from worldgen_planner.model import TRUE, Not

FRAME = """(define (domain d) (:types {types}) (:constants {constants})
  (:predicates (p ?x) (q ?x) (r ?x ?y) (s) (far ?x) (boxed ?x - box)) (:functions (price ?x)) {rules}
  (:action act :parameters ({parameters}) :precondition {pre} :effect {effect}) {more})"""
DEFAULTS = {
    "types": "box room - object crate - box",
    "constants": "",
    "rules": "",
    "parameters": "?a ?b",
    "pre": "()",
    "effect": "(s)",
    "more": "",
}
REACH = "(:derived (far ?x) (or (p ?x) (exists (?y) (and (r ?y ?x) (far ?y)))))"


def domain(parts):
    return parse_domain(FRAME.format(**DEFAULTS | parts)).value


def compare(shared, field, first, second):
    return compare_domains(domain(shared | {field: first}), domain(shared | {field: second}))


def distinct(count):
    names = [f"?v{number}" for number in range(count)]
    apart = [f"(not (= {a} {b}))" for a, b in product(names, names) if a < b]
    return f"(exists ({' '.join(names)}) (and {' '.join(apart)}))"


@pytest.mark.parametrize(
    ("shared", "field", "first", "second"),
    [
        ({}, "pre", "(and (p ?a) (q ?b))", "(not (or (not (q ?b)) (not (p ?a))))"),
        ({}, "pre", "(forall (?x) (imply (p ?x) (q ?x)))", "(not (exists (?y) (and (not (q ?y)) (p ?y))))"),
        ({}, "pre", "(p ?a)", "(exists (?x) (and (= ?x ?a) (p ?x)))"),
        ({}, "effect", "(p ?a)", "(and (not (p ?a)) (p ?a))"),
        ({}, "effect", "(p ?a)", "(when (not (p ?a)) (p ?a))"),
        ({"pre": "(q ?a)"}, "effect", "(p ?a)", "(and (p ?a) (q ?a))"),
        ({}, "effect", "(forall (?x) (not (p ?x)))", "(forall (?y) (when (p ?y) (not (p ?y))))"),
        ({}, "effect", "(forall (?x) (when (p ?x) (s)))", "(when (exists (?x) (p ?x)) (s))"),
        ({}, "effect", "(s)", "(and (s) (increase (total-cost) 1))"),
        ({}, "effect", "(increase (total-cost) 0.3)", "(increase (total-cost) (+ 0.1 0.2))"),
        ({}, "parameters", "?a - box", "?b - (either crate box)"),
        ({"pre": "(boxed ?a)"}, "parameters", "?a - box", "?a"),
        ({"constants": "c d"}, "pre", "(and (= ?a c) (not (= ?a d)))", "(= ?a c)"),
        ({"rules": "(:derived (far ?x) (not (p ?x)))"}, "pre", "(far ?a)", "(not (p ?a))"),
        ({"rules": REACH}, "pre", "(p ?a)", "(and (p ?a) (far ?a))"),
        ({"pre": "(far ?a)"}, "rules", REACH, "(:derived (far ?x) (p ?x)) " + REACH.replace("(p ?x)", "")),
    ],
)
def test_alike(shared, field, first, second):
    assert compare(shared, field, first, second).equivalent is True


@pytest.mark.parametrize(
    ("shared", "field", "first", "second", "code"),
    [
        ({}, "pre", "(r ?a ?b)", "(r ?b ?a)", "different-precondition"),
        ({}, "pre", distinct(3), distinct(4), "different-precondition"),
        ({"parameters": ""}, "pre", "(exists (?x) (= ?x ?x))", "()", "different-precondition"),
        (
            {},
            "pre",
            "(forall (?x) (exists (?y) (r ?x ?y)))",
            "(exists (?y) (forall (?x) (r ?x ?y)))",
            "different-precondition",
        ),
        ({}, "parameters", "?a - box", "?a - crate", "different-precondition"),
        ({"parameters": "?a - box"}, "types", "crate - box", "crate box", "different-precondition"),
        ({"parameters": "?a - box"}, "constants", "c - box", "c - room", "different-precondition"),
        (
            {"rules": REACH},
            "pre",
            "(far ?a)",
            "(or (p ?a) (exists (?y) (and (r ?y ?a) (p ?y))))",
            "different-precondition",
        ),
        ({"pre": "(p ?b)"}, "effect", "(and (not (p ?a)) (p ?b))", "(not (p ?a))", "different-effect"),
        ({}, "effect", "(forall (?x - box) (p ?x))", "(forall (?x - crate) (p ?x))", "different-effect"),
        (
            {},
            "effect",
            "(increase (total-cost) (price ?a))",
            "(increase (total-cost) (price ?b))",
            "different-cost",
        ),
        ({}, "rules", REACH, REACH.replace("(r ?y ?x)", "(r ?x ?y)"), "different-rule"),
        ({}, "parameters", "?a", "?a ?b", "different-parameters"),
        ({}, "more", "", "(:action cheat :parameters (?x) :precondition (p ?x) :effect (s))", "extra-action"),
    ],
)
def test_different(shared, field, first, second, code):
    for pair in ((first, second), (second, first)):
        equivalent, (difference,), _ = compare(shared, field, *pair)
        assert (equivalent, difference.code) == (False, code)
        assert "state" in difference.counterexample


def test_an_example_holds_nothing_needless():
    (difference,) = compare({}, "pre", "(p ?a)", "(and (p ?a) (q ?a))").differences
    assert difference.counterexample["state"] == ["(p object1)"]


def test_a_difference_that_needs_endless_objects_is_undecided():
    endless = """(and (forall (?x) (and (not (r ?x ?x)) (exists (?y) (r ?x ?y))))
                      (forall (?x ?y ?z) (imply (and (r ?x ?y) (r ?y ?z)) (r ?x ?z))))"""
    equivalent, differences, undecided = compare({}, "pre", endless, "(or)")
    assert (equivalent, differences, len(undecided)) == (None, [], 1)


def test_rules_that_double_at_each_level_are_not_written_out():
    def tower(base):
        predicates = " ".join(f"(d{level})" for level in range(25))
        rules = " ".join(f"(:derived (d{n + 1}) (and (d{n}) (or (d{n}) (s))))" for n in range(24))
        action = f"(:action act :precondition (and (d24) {base}) :effect (not (s)))"
        return parse_domain(f"(define (domain d) (:predicates (s) {predicates}) {rules} {action})").value

    assert compare_domains(tower("(s)"), tower("(not (not (s)))")).equivalent is True
    assert compare_domains(tower("(s)"), tower("")).equivalent is False


def outcome(domain, objects, state, step):
    interpreter = Interpreter(domain, Problem("p", "d", objects, state, TRUE))
    return None if why_refused(interpreter, step, state) else interpreter.apply(step, state)


@pytest.mark.parametrize("seed", range(40))
def test_the_interpreter_agrees_on_random_domains(seed):
    first, problem = random_task(seed)
    chance = random.Random(seed)
    action = chance.choice(list(first.actions.values()))
    head, *rest = action.effects
    changed = chance.choice([rest, [head._replace(condition=Not(head.condition)), *rest]])
    second = first._replace(actions={**first.actions, action.name: action._replace(effects=tuple(changed))})

    equivalent, differences, _ = compare_domains(first, second)
    assert equivalent is not None
    for example in (difference.counterexample for difference in differences):
        objects = {name: (kind,) for name, kind in example["objects"].items()}
        case = (
            objects,
            frozenset(filter(None, map(read_atom, example["state"]))),
            read_atom(example["action"]),
        )
        assert outcome(first, *case) != outcome(second, *case)
    basic = first.predicates.keys() - {axiom.name for axiom in first.axioms}
    atoms = [
        Atom(name, args)
        for name in sorted(basic)
        for args in product("abc", repeat=len(first.predicates[name]))
    ]
    for _ in range(200 * equivalent):
        state = frozenset(chance.sample(atoms, chance.randrange(len(atoms))))
        case = (
            problem.objects,
            state,
            Atom(action.name, tuple(chance.choices("abc", k=len(action.parameters)))),
        )
        assert outcome(first, *case) == outcome(second, *case)
