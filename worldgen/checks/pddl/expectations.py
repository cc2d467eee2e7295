"""Reads what a unit test expects: its `needs`, `ignores` and `effect`."""

import re
from collections.abc import Iterable

from worldgen.checks.pddl.fragments import MalformedTest, read_condition
from worldgen_planner import write_formula
from worldgen_planner.arithmetic import Millionths, Undefined, evaluate
from worldgen_planner.model import EQUALS, Atom, Comparison, Domain, Formula, Not, Problem, conjuncts
from worldgen_planner.numeric import terms_read

_UPDATE = re.compile(r"\(\s*(assign|increase|decrease|scale-up|scale-down)\s*\(", re.IGNORECASE)
_AS_ENTRY = "give a number's value after the step, as in (= (fuel truck) 4)"


def read_needs(domain: Domain, text: str, start: Problem) -> tuple[dict[Atom, bool], list[Formula]]:
    """Returns the literals, and the comparisons."""
    parts = conjuncts(read_condition(domain, text, start))
    compared = [part for part in parts if _is_comparison(part)]
    for part in compared:
        if not terms_read(part):
            raise MalformedTest(f"{write_formula(part)} compares no function")
    return _literals(domain, (part for part in parts if part not in compared)), compared


def read_ignores(domain: Domain, text: str, start: Problem) -> dict[Atom, bool]:
    return _literals(domain, conjuncts(read_condition(domain, text, start)))


def read_effect(domain: Domain, text: str, start: Problem) -> tuple[dict[Atom, bool], dict[Atom, Millionths]]:
    """Returns the literals, and the new value of each function."""
    if update := _UPDATE.search(text):
        raise MalformedTest(f"an effect of a test has no {update[1]}; {_AS_ENTRY}")
    parts = conjuncts(read_condition(domain, text, start))
    amounts: dict[Atom, Millionths] = {}
    for part in filter(_is_comparison, parts):
        term, amount = _as_entry(part)
        if amounts.setdefault(term, amount) != amount:
            raise MalformedTest(f"{term} is given two values")
    return _literals(domain, (part for part in parts if not _is_comparison(part))), amounts


def _as_entry(part: Formula) -> tuple[Atom, Millionths]:
    if isinstance(part, Comparison) and part.op == EQUALS and isinstance(part.left, Atom):
        try:
            return part.left, evaluate(part.right, lambda _: None)
        except Undefined:
            pass
    raise MalformedTest(f"found {write_formula(part)} in the effect; {_AS_ENTRY}")


def _is_comparison(part: Formula) -> bool:
    return isinstance(part.part if isinstance(part, Not) else part, Comparison)


def _literals(domain: Domain, parts: Iterable[Formula]) -> dict[Atom, bool]:
    """Basic facts and their negations, each with the value that it states."""
    derived = {axiom.name for axiom in domain.axioms}
    values: dict[Atom, bool] = {}
    for part in parts:
        atom, value = (part.part, False) if isinstance(part, Not) else (part, True)
        if not isinstance(atom, Atom) or atom.name == EQUALS or atom.name in derived:
            raise MalformedTest(f"expected a basic fact or its negation, found {write_formula(part)}")
        if values.setdefault(atom, value) != value:
            raise MalformedTest(f"{atom} is stated to be both true and false")
    return values
