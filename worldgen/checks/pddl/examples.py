"""Turns a model that Z3 found into objects and facts that the interpreter can run."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count, product
from math import inf, prod
from typing import Any, Literal, NamedTuple

import z3

from worldgen.checks.pddl.amounts import Amount, Term
from worldgen.checks.pddl.logic import SymbolicState
from worldgen.checks.pddl.universe import Mention, Universe
from worldgen_planner import Interpreter
from worldgen_planner.arithmetic import LARGEST, SCALE, Millionths, as_number, entry, with_amounts
from worldgen_planner.model import ROOT_TYPE, TRUE, Atom, Domain, Problem, State

MAX_FACTS = 20_000
SMALL_SIZES = (1, 2, 3, 4, 6)
# The numbers that are tried first, being easier to read: the least, the greatest, and the step between them.
PLAIN_NUMBERS = (
    (0, 200 * SCALE, SCALE),
    (-10_000 * SCALE, 10_000 * SCALE, SCALE // 2),
    (-(10**6) * SCALE, 10**6 * SCALE, 1),
)


class Counterexample(NamedTuple):
    objects: Mapping[str, str]  # each one's type; constants too
    state: State
    amounts: Mapping[Atom, Millionths]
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
        values = {term: as_number(amount) for term, amount in self.amounts.items()}  # for the costs
        state = with_amounts(state, self.amounts)
        return Interpreter(domain, Problem("example", domain.name, objects, state, TRUE, values, priced))

    def shown(self) -> dict[str, Any]:
        """In the form of a line of a trace."""
        values = [str(entry(*item)) for item in sorted(self.amounts.items())]
        return {"objects": dict(self.objects), "state": [*map(str, sorted(self.state)), *values]}


def find_example(
    situations: Sequence[SymbolicState],
    claim: Term,
    terms: Sequence[Term],
    confirms: Callable[[Counterexample], bool],
    deadline: float = inf,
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
    general = universe.solve(*claims)
    if general.verdict == "impossible":
        return "impossible"
    mentions = list(universe.mentions)
    numbers = [mention for mention in mentions if mention.numeric]
    limits = [
        [_is_plain(universe, number, *plain) for number in numbers] for plain in PLAIN_NUMBERS if numbers
    ]
    for limit in (*limits, []):
        for size in (None, *SMALL_SIZES):  # Z3 can miss a small model while it looks among all
            if universe.is_out_of_work or time.monotonic() > deadline:
                return "unknown"
            answer = universe.solve(*claims, *limit, size=size) if size or limit else general
            if size is None and answer.verdict == "impossible":
                break
            example = _read(universe, answer.model, terms, mentions) if answer.verdict == "possible" else None
            universe.mentions = list(mentions)
            if example and confirms(example):
                return _shrunk(example, universe, confirms)
    return "unknown"


def _is_plain(
    universe: Universe, number: Mention, least: Millionths, most: Millionths, step: Millionths
) -> Term:
    defined, amount = universe.number(number.name, number.args)
    plain = z3.And(defined, least <= amount, amount <= most, amount % step == 0)
    bound = {arg.get_id(): arg for arg in number.args if arg.get_id() in universe.variables}
    return universe.for_all(list(bound.values()), z3.Implies(universe.is_well_typed(number), plain))


def _read(
    universe: Universe, model: Any, terms: Sequence[Term], mentions: Sequence[Mention]
) -> Counterexample | None:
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

    fitting: dict[tuple[bool, str, int, int], list[str]] = {}

    def candidates(mention: Mention, position: int) -> list[str]:
        numeric, name, args = mention
        if args[position].get_id() not in universe.variables:
            return [chosen] if (chosen := names.get(meaning(args[position]).get_id())) else []
        if (key := (numeric, name, len(args), position)) not in fitting:
            allowed = {each: universe.may_stand(elements[each], mention, position) for each in objects}
            fitting[key] = [each for each in objects if z3.is_true(meaning(allowed[each]))]
        return fitting[key]

    facts: dict[Atom, bool] = {}
    numbers: dict[Atom, Amount] = {}
    for mention in mentions:
        ranges = [candidates(mention, position) for position in range(len(mention.args))]
        if len(facts) + len(numbers) + prod(map(len, ranges)) > MAX_FACTS:
            return None
        for case in product(*ranges):
            atom, args = Atom(mention.name, case), [elements[each] for each in case]
            if mention.numeric and atom not in numbers:
                numbers[atom] = Amount(*map(meaning, universe.number(atom.name, args)))
            elif not mention.numeric and atom not in facts:
                facts[atom] = z3.is_true(meaning(universe.fact(atom.name, args)))
    amounts = {
        atom: amount.as_long()
        for atom, (defined, amount) in numbers.items()
        if z3.is_true(defined) and z3.is_int_value(amount)
    }
    if any(abs(amount) > LARGEST * SCALE for amount in amounts.values()):
        return None
    state = frozenset(atom for atom, true in facts.items() if true)
    return Counterexample(objects, state, amounts, tuple(names[meaning(term).get_id()] for term in terms))


def _shrunk(
    example: Counterexample, universe: Universe, confirms: Callable[[Counterexample], bool]
) -> Counterexample:
    """Without the objects and facts that play no part."""
    for name in [name for name in example.objects if name not in (*example.chosen, *universe.constants)]:
        objects = {other: kind for other, kind in example.objects.items() if other != name}
        state = frozenset(atom for atom in example.state if name not in atom.args)
        amounts = {term: amount for term, amount in example.amounts.items() if name not in term.args}
        if confirms(smaller := example._replace(objects=objects, state=state, amounts=amounts)):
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
