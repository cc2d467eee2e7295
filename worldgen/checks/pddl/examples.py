"""Turns a model that Z3 found into objects and facts that the interpreter can run."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import count, product
from math import prod
from typing import Any, Literal, NamedTuple

import z3

from worldgen.checks.pddl.logic import SymbolicState
from worldgen.checks.pddl.universe import Term, Universe
from worldgen_planner import Interpreter
from worldgen_planner.model import ROOT_TYPE, TRUE, Atom, Domain, Problem, State

MAX_FACTS = 20_000
SMALL_SIZES = (1, 2, 3, 4, 6)


class Counterexample(NamedTuple):
    objects: Mapping[str, str]  # each one's type; constants too
    state: State
    values: Mapping[Atom, int]  # of the cost functions
    chosen: tuple[str, ...]  # the objects that the question was about

    def start(self, domain: Domain, *, priced: bool = False) -> Interpreter:
        """The example as a problem of the domain. An object of a type that it lacks is a plain object."""
        objects = {
            name: (kind if kind in domain.types else ROOT_TYPE,)
            for name, kind in self.objects.items()
            if name not in domain.constants
        }
        derived = {axiom.name for axiom in domain.axioms}
        state = frozenset(atom for atom in self.state if atom.name not in derived)
        return Interpreter(domain, Problem("example", domain.name, objects, state, TRUE, self.values, priced))

    def shown(self) -> dict[str, Any]:
        """In the form of a line of a trace."""
        values = [f"(= {term} {value})" for term, value in sorted(self.values.items())]
        return {"objects": dict(self.objects), "state": [*map(str, sorted(self.state)), *values]}


def find_example(
    situations: Sequence[SymbolicState],
    claim: Term,
    terms: Sequence[Term],
    confirms: Callable[[Counterexample], bool],
) -> Counterexample | Literal["impossible", "unknown"]:
    """A small example of the claim that `confirms` accepts, or why there is none."""
    universe, claims = situations[0].universe, [claim]
    for meaning in (
        SymbolicState.closure,
        SymbolicState.support,
    ):  # a proof is easiest from the least that it needs
        if more := [part for situation in situations for part in meaning(situation)]:
            if universe.solve(*claims).verdict == "impossible":
                return "impossible"
            claims += more
    mentions = len(universe.mentions)
    for size in (None, *SMALL_SIZES):  # Z3 can miss a small model while it looks among all
        answer = universe.solve(*claims, size=size)
        if size is None and answer.verdict == "impossible":
            return "impossible"
        example = _read(universe, answer.model, terms) if answer.verdict == "possible" else None
        del universe.mentions[mentions:]
        if example and confirms(example):
            return _shrunk(example, universe, confirms)
    return "unknown"


def _read(universe: Universe, model: Any, terms: Sequence[Term]) -> Counterexample | None:
    def meaning(term: Term) -> Term:
        return model.eval(term, model_completion=True)

    types = {tag.get_id(): name for name, tag in universe.tags.items()}
    names = {meaning(term).get_id(): name for name, term in universe.constants.items()}
    objects: dict[str, str] = {}
    elements: dict[str, Term] = {}
    for element in map(
        meaning, [*terms, *universe.constants.values(), *(model.get_universe(universe.sort) or ())]
    ):
        if kind := types.get(meaning(universe.tag_of(element)).get_id()):
            numbered = (f"{kind}{number}" for number in count(1))
            name = names.setdefault(
                element.get_id(), next(new for new in numbered if new not in names.values())
            )
            objects[name], elements[name] = kind, element

    @cache
    def fitting(name: str, arity: int, position: int) -> list[str]:
        allowed = {each: universe.may_stand(elements[each], name, arity, position) for each in objects}
        return [each for each in objects if z3.is_true(meaning(allowed[each]))]

    def candidates(name: str, args: Sequence[Term], position: int) -> list[str]:
        if args[position].get_id() in universe.variables:
            return fitting(name, len(args), position)
        return [chosen] if (chosen := names.get(meaning(args[position]).get_id())) else []

    found: dict[Atom, Term] = {}
    for term, name, args in list(universe.mentions):
        ranges = [candidates(name, args, position) for position in range(len(args))]
        if len(found) + prod(map(len, ranges)) > MAX_FACTS:
            return None
        for case in product(*ranges):
            if Atom(name, case) not in found:
                found[Atom(name, case)] = meaning(term(name, [elements[each] for each in case]))
    state = frozenset(atom for atom, value in found.items() if z3.is_true(value))
    values = {atom: value.as_long() for atom, value in found.items() if z3.is_int_value(value)}
    return Counterexample(objects, state, values, tuple(names[meaning(term).get_id()] for term in terms))


def _shrunk(
    example: Counterexample, universe: Universe, confirms: Callable[[Counterexample], bool]
) -> Counterexample:
    """Without the objects and facts that play no part."""
    for name in [name for name in example.objects if name not in (*example.chosen, *universe.constants)]:
        objects = {other: kind for other, kind in example.objects.items() if other != name}
        state = frozenset(atom for atom in example.state if name not in atom.args)
        if confirms(smaller := example._replace(objects=objects, state=state)):
            example = smaller
    for facts in _halvings(sorted(example.state)):
        if facts & example.state and confirms(smaller := example._replace(state=example.state - facts)):
            example = smaller
    return example


def _halvings(facts: Sequence[Atom]) -> Iterator[frozenset[Atom]]:
    yield frozenset(facts)
    if len(facts) > 1:
        yield from _halvings(facts[: len(facts) // 2])
        yield from _halvings(facts[len(facts) // 2 :])
