"""The one rule for numbers, which the interpreter, the kernels and Z3 all follow.

A number has six decimals, so it is held as a whole count of millionths. Sums are exact. A written number, a
product and a quotient are rounded to the nearest millionth, and a half goes away from zero. A result beyond
a million million is undefined, as is a division by zero.

A state holds a function's value as an entry, an atom that prints as `(= (fuel truck) 4)`.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import TypeAlias

from worldgen_planner.model import EQUALS, Atom, Expression, Number, Operation, State

SCALE = 10**6
LARGEST = 10**12

Millionths: TypeAlias = int


class Undefined(ArithmeticError):
    """An expression has no value. The message says why."""


def millionths(number: Number | str) -> Millionths:
    return number * SCALE if isinstance(number, int) else _from_text(str(number))


def as_number(amount: Millionths) -> Number:
    return amount / SCALE if amount % SCALE else amount // SCALE


def as_text(amount: Millionths) -> str:
    whole, part = divmod(abs(amount), SCALE)
    return f"{'-' * (amount < 0)}{whole}.{part:06}".rstrip("0").rstrip(".")


def calculate(op: str, left: Millionths, right: Millionths) -> Millionths:
    """Applies `+`, `-`, `*` or `/`. Raises Undefined."""
    if op == "*":
        return in_range(_rounded_quotient(left * right, SCALE))
    if op == "/":
        if right == 0:
            raise Undefined("it divides by zero")
        return in_range(_rounded_quotient(left * SCALE, right))
    return in_range(left + right if op == "+" else left - right)


def in_range(amount: Millionths) -> Millionths:
    if abs(amount) > LARGEST * SCALE:
        raise Undefined(f"a number overflows the limit of {LARGEST:,}")
    return amount


def evaluate(expression: Expression, value_of: Callable[[Atom], Millionths | None]) -> Millionths:
    """Works from left to right. Raises Undefined."""
    if isinstance(expression, Operation):
        result, *others = [evaluate(part, value_of) for part in expression.parts]
        for other in others:
            result = calculate(expression.op, result, other)
        return -result if expression.op == "-" and not others else result
    if not isinstance(expression, Atom):
        return millionths(expression)
    if (value := value_of(expression)) is None:
        raise Undefined(f"{expression} has no value")
    return value


def entry(term: Atom, amount: Millionths) -> Atom:
    """Returns the atom with which a state says that the function has this value."""
    return Atom(EQUALS, (str(term), as_text(amount)))


@lru_cache(maxsize=2**16)
def read_entry(atom: Atom) -> tuple[Atom, Millionths]:
    name, *args = atom.args[0][1:-1].split()
    return Atom(name, tuple(args)), millionths(atom.args[1])


def amounts_in(state: Iterable[Atom]) -> dict[Atom, Millionths]:
    return dict([read_entry(atom) for atom in state if atom.name == EQUALS])


def with_amounts(state: State, amounts: Mapping[Atom, Millionths]) -> State:
    """Returns the state with these values in place of those that it had for the same functions."""
    if not amounts:
        return state
    stale = {atom for atom in state if atom.name == EQUALS and read_entry(atom)[0] in amounts}
    return (state - stale) | {entry(term, amount) for term, amount in amounts.items()}


def _rounded_quotient(top: int, bottom: int) -> int:
    size = (2 * abs(top) + abs(bottom)) // (2 * abs(bottom))
    return size if (top < 0) == (bottom < 0) else -size


@lru_cache(maxsize=2**12)
def _from_text(text: str) -> Millionths:
    digits, _, exponent = text.partition("e")
    whole, _, part = digits.partition(".")
    shift = 6 + int(exponent or 0) - len(part)
    return _rounded_quotient(int(whole + part) * 10 ** max(shift, 0), 10 ** max(-shift, 0))
