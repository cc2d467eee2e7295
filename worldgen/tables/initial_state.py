"""Gathers the facts and values that the rows state, and notices where two disagree."""

from collections import Counter

from worldgen.tables.cells import Cell
from worldgen.tables.faults import BadCell
from worldgen_planner.arithmetic import SCALE, Millionths, Undefined, as_text, entry, evaluate
from worldgen_planner.model import Atom, Comparison, Domain, Formula, State, conjuncts
from worldgen_planner.reading.expressions import MAX_COST


class InitialState:
    """Its methods take filled templates, with the cell to blame, and raise BadCell."""

    def __init__(self, domain: Domain) -> None:
        prices = (term for action in domain.actions.values() for term in action.cost)
        self._costs = {term.name for term in prices if isinstance(term, Atom)}
        self._facts: set[Atom] = set()
        self._values: dict[Atom, tuple[Millionths, Cell]] = {}
        self._increases: Counter[Atom] = Counter()

    def add(self, formula: Formula, cell: Cell) -> None:
        for part in conjuncts(formula):
            if isinstance(part, Atom):
                self._facts.add(part)
                continue
            term, amount = self._value(part, cell)
            first, source = self._values.setdefault(term, (amount, cell))
            if first != amount:
                message = f"{term} is {as_text(amount)} here, and {as_text(first)} in {source.place}"
                raise BadCell(cell.finding("two-values", message))

    def increase(self, formula: Formula, cell: Cell) -> None:
        term, amount = self._value(formula, cell)
        self._increases[term] += amount

    def state(self) -> State:
        amounts = Counter({term: amount for term, (amount, _) in self._values.items()})
        amounts.update(self._increases)
        return frozenset(self._facts).union(entry(term, amount) for term, amount in amounts.items())

    def _value(self, formula: Formula, cell: Cell) -> tuple[Atom, Millionths]:
        assert isinstance(formula, Comparison) and isinstance(formula.left, Atom)
        term = formula.left
        try:
            amount = evaluate(formula.right, lambda _: None)
        except Undefined as cause:
            raise BadCell(cell.finding("bad-cell", f"{term} has no value: {cause}")) from None
        if term.name in self._costs and not 0 <= amount <= MAX_COST * SCALE:
            raise BadCell(cell.finding("bad-cell", f"{term} is a cost, so it must be from 0 to {MAX_COST:,}"))
        return term, amount
