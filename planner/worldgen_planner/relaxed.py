"""Asks what could hold if no action ever undid anything. What could not then, never does."""

import math
from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import product
from typing import TypeAlias

from worldgen_planner.arithmetic import SCALE
from worldgen_planner.facts import Binding, Facts
from worldgen_planner.ground_task import GroundTask
from worldgen_planner.interpreter import Interpreter
from worldgen_planner.model import (
    EQUALS,
    TRUE,
    Action,
    Atom,
    Comparison,
    Expression,
    Formula,
    Junction,
    Not,
    Operation,
    Quantified,
    Variable,
    all_of,
    bind,
    comparisons,
    conjuncts,
    free_variables,
    literals,
    substitute,
    terms,
)
from worldgen_planner.normal_form import normalise
from worldgen_planner.numeric import amounts_needed, first_amounts

Interval: TypeAlias = tuple[float, float]


class Relaxed(Interpreter):
    """Its one state has every atom that may be true, and an interval for each number."""

    def __init__(self, task: GroundTask) -> None:
        self.changing = task.domain.fluents()
        self.derived = {axiom.name for axiom in task.domain.axioms}
        possible, certain = task.reachable()
        self.state = possible | {_certainly(atom) for atom in certain}
        fixed = {
            term: (amount / SCALE, amount / SCALE) for term, amount in first_amounts(task.problem).items()
        }
        self.intervals = {**fixed, **task.intervals()}
        axioms = tuple(axiom._replace(body=self.relax(normalise(axiom.body))) for axiom in task.domain.axioms)
        super().__init__(task.domain._replace(axioms=axioms), task.problem)

    def relax(self, formula: Formula) -> Formula:
        if isinstance(formula, Junction):
            return Junction(formula.op, tuple(map(self.relax, formula.parts)))
        if isinstance(formula, Quantified):
            return formula._replace(body=self.relax(formula.body))
        if isinstance(formula, Not) and isinstance(atom := formula.part, Atom) and atom.name != EQUALS:
            return TRUE if atom.name in self.derived else Not(_certainly(atom))
        return formula

    def choice(self, variables: Sequence[Variable], parts: Sequence[Formula]) -> Binding | None:
        """Objects for the variables that the parts name, with which they may all hold."""
        witness = self.witness(variables, self.relax(all_of(*parts)), self.state)
        named = free_variables(all_of(*parts))
        return None if witness is None else {name: witness[name] for name in named if name in witness}

    def unify(self, pattern: Atom, variables: Sequence[Variable], atom: Atom) -> Binding | None:
        """The objects that turn the pattern into the atom, whose own variables match anything."""
        if pattern.name != atom.name:
            return None
        types = {variable.name: variable.types for variable in variables}
        pairs = [(mine, its) for mine, its in zip(pattern.args, atom.args, strict=True) if its[0] != "?"]
        binding = {mine: its for mine, its in pairs if mine in types}
        is_consistent = all(binding.get(mine, mine) == its for mine, its in pairs)
        is_typed = all(its in self.objects(types[mine]) for mine, its in binding.items())
        return binding if is_consistent and is_typed else None

    def would_help(self, condition: Formula, term: Atom, interval: Interval) -> bool:
        """Says whether the condition could hold if the term had this interval."""
        usual = self.intervals
        self.intervals = {**usual, term: interval}
        helps = self.holds(condition, self.state)
        self.intervals = usual
        return helps

    def divides_by_zero(self, expression: Expression) -> bool:
        """Says whether a divisor in the expression is always zero."""
        if not isinstance(expression, Operation):
            return False
        divisors = expression.parts[1:] if expression.op == "/" else ()
        return any(_interval(divisor, self.intervals) == (0, 0) for divisor in divisors) or any(
            map(self.divides_by_zero, expression.parts)
        )

    def first_blocked(self, variables: Sequence[Variable], formula: Formula) -> Formula | None:
        """The conjunct that no choice of the variables can add to the ones before it."""
        binding: Binding = {}
        parts = sorted(conjuncts(formula), key=lambda part: (any(comparisons(part)), self.can_change(part)))
        for count, part in enumerate(parts, 1):
            if isinstance(part, Quantified) and part.op == "exists":
                inner = normalise(all_of(*parts[: count - 1], part.body, *parts[count:]))
                return self.first_blocked((*variables, *part.variables), inner)
            if (found := self.choice(variables, parts[:count])) is None:
                return self._failing_case(substitute(part, binding if self.can_change(part) else {}))
            binding = found
        return None

    def can_change(self, formula: Formula) -> bool:
        names = (atom.name for atom, _ in literals(formula))
        return any(comparisons(formula)) or any(
            name in self.changing or name in self.derived for name in names
        )

    def _failing_case(self, blocked: Formula) -> Formula:
        """Of a `forall`, the part of one case that cannot hold."""
        if isinstance(blocked, Quantified) and not free_variables(blocked):
            for objects in product(*(self.objects(variable.types) for variable in blocked.variables)):
                case = {
                    variable.name: name for variable, name in zip(blocked.variables, objects, strict=True)
                }
                if part := self.first_blocked((), substitute(blocked.body, case)):
                    return part
        return blocked

    def _compares(self, comparison: Comparison, binding: Binding, facts: Facts) -> bool:
        op, left, right = comparison
        ends = _interval(bind(Operation("-", (left, right)), binding), self.intervals)
        if ends is None:
            return False
        low, high = (round(end, 6) for end in ends)
        return {"<": low < 0, "<=": low <= 0, "=": low <= 0 <= high, ">=": high >= 0, ">": high > 0}[op]


def full_condition(action: Action, when: Formula) -> Formula:
    """What must hold for an effect of the action to happen. Its updates must have values, too."""
    has_values = [Comparison("=", amount, amount) for amount in amounts_needed(action) if terms(amount)]
    return normalise(all_of(action.precondition, when, *has_values))


def _interval(expression: Expression, intervals: Mapping[Atom, Interval]) -> Interval | None:
    """None if the expression never has a value."""
    if isinstance(expression, Atom):
        return intervals.get(expression)
    if not isinstance(expression, Operation):
        return expression, expression
    op, parts = expression
    ends = [_interval(part, intervals) for part in ((0, *parts) if op == "-" and len(parts) == 1 else parts)]
    return reduce(lambda left, right: left and right and _combined(op, left, right), ends)


def _combined(op: str, left: Interval, right: Interval) -> Interval | None:
    if op in "+-":
        low, high = right if op == "+" else (-right[1], -right[0])
        return left[0] + low, left[1] + high
    if op == "/":
        if right[0] <= 0 <= right[1]:
            return None if right == (0, 0) else (-math.inf, math.inf)
        right = 1 / right[1], 1 / right[0]
    products = [one * other if one and other else 0 for one in left for other in right]
    return min(products), max(products)


def _certainly(atom: Atom) -> Atom:
    return Atom(f"certainly {atom.name}", atom.args)
