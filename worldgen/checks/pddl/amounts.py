"""The rule of `worldgen_planner.arithmetic`, as Z3 terms: whole millionths, halves away from zero.

A product or quotient with a constant stays linear, and has no rounding in it if the factor is whole.
"""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import z3

from worldgen_planner.arithmetic import LARGEST, SCALE, millionths
from worldgen_planner.model import Atom, Expression, Operation

Term: TypeAlias = Any  # Z3 has no type stubs

COMPARE = {"<": operator.lt, "<=": operator.le, "=": operator.eq, ">=": operator.ge, ">": operator.gt}


class Amount(NamedTuple):
    defined: Term
    millionths: Term  # it means nothing unless the amount is defined

    def differs_from(self, other: "Amount") -> Term:
        return z3.Or(self.defined != other.defined, z3.And(self.defined, self.millionths != other.millionths))


class Arithmetic:
    """Without `overflow`, numbers have no limit. That is exact in each state where none passes the limit."""

    def __init__(self, context: z3.Context, *, overflow: bool) -> None:
        self._context = context
        self._overflow = overflow

    def evaluate(self, expression: Expression, amount_of: Callable[[Atom], Amount]) -> Amount:
        if isinstance(expression, Atom):
            return amount_of(expression)
        if not isinstance(expression, Operation):
            return Amount(z3.BoolVal(True, self._context), z3.IntVal(millionths(expression), self._context))
        result, *others = [self.evaluate(part, amount_of) for part in expression.parts]
        for other in others:
            result = self.calculate(expression.op, result, other)
        return Amount(result.defined, -result.millionths) if expression.op == "-" and not others else result

    def calculate(self, op: str, left: Amount, right: Amount) -> Amount:
        a, b, defined = left.millionths, right.millionths, [left.defined, right.defined]
        if op == "/":
            defined.append(b != 0)
        result = _OPERATIONS[op](a, b)
        return Amount(z3.And(*defined, self.in_range(result)), result)

    def in_range(self, amount: Term) -> Term:
        if not self._overflow:
            return z3.BoolVal(True, self._context)
        return z3.And(amount >= -LARGEST * SCALE, amount <= LARGEST * SCALE)


def _product(left: Term, right: Term) -> Term:
    for one, other in ((left, right), (right, left)):
        if (factor := _constant(one)) is not None:
            return _scaled(other, Fraction(factor, SCALE))
    return _rounded(left * right, SCALE)


def _quotient(top: Term, bottom: Term) -> Term:
    if divisor := _constant(bottom):
        return _scaled(top, Fraction(SCALE, divisor))
    return z3.If(bottom > 0, _rounded(top * SCALE, bottom), _rounded(-top * SCALE, -bottom))


def _scaled(amount: Term, factor: Fraction) -> Term:
    product = amount * factor.numerator
    return product if factor.denominator == 1 else _rounded(product, factor.denominator)


def _rounded(top: Term, bottom: Term) -> Term:
    """The bottom is positive, so Z3's division rounds down."""
    return z3.If(top >= 0, (2 * top + bottom) / (2 * bottom), -((bottom - 2 * top) / (2 * bottom)))


def _constant(amount: Term) -> int | None:
    simple = z3.simplify(amount)
    return int(simple.as_long()) if z3.is_int_value(simple) else None


_OPERATIONS: dict[str, Callable[[Term, Term], Term]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": _product,
    "/": _quotient,
}
