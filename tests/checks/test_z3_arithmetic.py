"""Z3's encoding of numbers against the interpreter, on random actions in random states."""

import random
from collections import Counter

import pytest
import z3

from worldgen.checks.pddl.logic import SymbolicState
from worldgen.checks.pddl.universe import Universe
from worldgen_planner import Atom, Interpreter, Problem, parse_domain, why_refused
from worldgen_planner.arithmetic import amounts_in, entry, millionths
from worldgen_planner.model import TRUE

NUMBERS = ["0", "1", "2", "-3", "7", "0.5", "-0.5", "0.000001", "-0.000003", "0.333333", "900000000000"]
TERMS = [Atom("x"), Atom("y"), Atom("f", ("a",)), Atom("f", ("b",))]
UPDATES = ["assign", "increase", "decrease", "scale-up", "scale-down"]


def expression(chance, terms, depth=2):
    if not depth or chance.random() < 0.35:
        return chance.choice(chance.choice([NUMBERS, terms, terms]))
    op = chance.choice("+-*/")
    count = chance.choice([1, 2, 2] if op == "-" else [2, 2, 3])
    return f"({op} {' '.join(expression(chance, terms, depth - 1) for _ in range(count))})"


def condition(chance, terms, depth=2):
    form = (
        chance.choice(["compare", "compare", "not", "or", "and", "forall", "exists"]) if depth else "compare"
    )
    if form == "compare":
        op = chance.choice(["<", "<=", "=", ">=", ">"])
        return f"({op} {chance.choice(terms)} {expression(chance, terms, 1)})"
    if form in ("forall", "exists"):
        return f"({form} (?q{depth}) {condition(chance, [*terms, f'(f ?q{depth})'], depth - 1)})"
    parts = [condition(chance, terms, depth - 1) for _ in range(1 if form == "not" else 2)]
    return f"({form} {' '.join(parts)})"


def effect(chance, terms):
    over_all = chance.random() < 0.3
    terms = terms + ["(f ?o)"] * 2 * over_all
    text = f"({chance.choice(UPDATES)} {chance.choice(terms)} {expression(chance, terms)})"
    if chance.random() < 0.3:
        text = f"(when {condition(chance, terms, 1)} {chance.choice([text, text, '(p)'])})"
    return f"(forall (?o) {text})" if over_all else text


def random_case(chance):
    terms = ["(x)", "(y)", "(f ?v)", "(f b)"]
    precondition = condition(chance, terms) if chance.random() < 0.4 else "(and)"
    domain = parse_domain(
        f"""(define (domain d) (:constants a b) (:predicates (p)) (:functions (x) (y) (f ?o))
          (:action act :parameters (?v) :precondition {precondition}
            :effect (and {" ".join(effect(chance, terms) for _ in range(chance.randint(1, 2)))})))"""
    ).value
    return domain, {term: millionths(chance.choice(NUMBERS)) for term in TERMS if chance.random() < 0.9}


def z3_outcome(domain, amounts, step):
    """Returns whether (p) holds and the numbers after the step, None if it is refused, or "unknown"."""
    universe = Universe(domain)
    now, action = SymbolicState(universe, domain), domain.actions["act"]
    args = [universe.constants[name] for name in step.args]
    given = [z3.Not(now.fact("p", []))]
    for term in TERMS:
        defined, amount = now.value(term, {})
        given.append(z3.And(defined, amount == amounts[term]) if term in amounts else z3.Not(defined))
    allowed, after = now.allows(action, args), now.after(action, args)
    asked = [allowed, after.fact("p", []), *(part for term in TERMS for part in after.value(term, {}))]
    names = [z3.FreshConst(term.sort()) for term in asked]
    answer = universe.solve(*given, *(name == term for name, term in zip(names, asked, strict=True)), size=0)
    if answer.verdict != "possible":
        return answer.verdict
    is_allowed, made, *numbers = (answer.model.eval(name, model_completion=True) for name in names)
    pairs = zip(TERMS, numbers[::2], numbers[1::2], strict=True)
    next_amounts = {term: amount.as_long() for term, defined, amount in pairs if z3.is_true(defined)}
    return (z3.is_true(made), next_amounts) if z3.is_true(is_allowed) else None


def test_z3_and_the_interpreter_agree_on_what_a_step_does():
    chance, reasons = random.Random(0), Counter()
    for _ in range(100):
        domain, amounts = random_case(chance)
        state, step = frozenset(entry(*item) for item in amounts.items()), Atom("act", (chance.choice("ab"),))
        interpreter = Interpreter(domain, Problem("p", "d", {}, state, TRUE))
        expected = None
        if not (reason := why_refused(interpreter, step, state)):
            after = interpreter.apply(step, state)
            expected = Atom("p") in after, amounts_in(after)
        if (outcome := z3_outcome(domain, amounts, step)) != "unknown":  # Z3 may give up on products
            assert outcome == expected, (domain.actions["act"], amounts, step, reason)
            reasons[reason] += 1
    assert reasons.total() > 95
    assert reasons[""] > 20
    for cause in ("has no value", "divides by zero", "overflows", "two values"):
        assert any(cause in reason for reason in reasons), cause


@pytest.mark.parametrize(
    ("amount", "x", "expected"),
    [
        ("(* (x) 0.5)", 1, 1),
        ("(* (x) 0.5)", -1, -1),
        ("(/ (x) -2)", 3, -2),
        ("(* (x) (y))", 1, -1),
        ("(/ (x) (/ 1 (y)))", -1, 1),
        ("(/ (x) 3)", 1, 0),
    ],
)
def test_half_a_millionth_goes_away_from_zero(amount, x, expected):
    domain = parse_domain(
        f"""(define (domain d) (:constants a b) (:predicates (p)) (:functions (x) (y) (f ?o))
          (:action act :parameters () :effect (assign (x) {amount})))"""
    ).value
    _, after = z3_outcome(domain, {Atom("x"): x, Atom("y"): -500_000}, Atom("act"))
    assert after[Atom("x")] == expected
