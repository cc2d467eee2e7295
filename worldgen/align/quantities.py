"""The numbers that a condition of an action may bound, and the bounds that its successes have kept."""

from collections.abc import Iterator
from itertools import combinations

from worldgen.align.cases import Cases, Table, indices
from worldgen_planner import Atom
from worldgen_planner.arithmetic import Millionths, as_number, millionths
from worldgen_planner.model import TOTAL_COST, TRUE, Action, Comparison, Expression, Number, Operation

SIGNS = {">=": 1, ">": 1, "<=": -1, "<": -1}  # of the margin by which a comparison holds

_ARITHMETIC = {"increase": "+", "decrease": "-", "scale-up": "*", "scale-down": "/"}


def known_terms(table: Table) -> list[Atom]:
    """Returns the functions, over parameters and constants, that had a value whenever the action worked."""
    return [
        term
        for term in table.terms
        if term != TOTAL_COST and when_worked(table, term) and not _worked_without(table, term)
    ]


def _worked_without(table: Table, term: Atom) -> bool:
    """Says whether the action has worked without the term, in a step that a bound would refuse."""
    lacking = table.worked & ~table.truth(Comparison("=", term, term)).true
    cases = (table.cases[index] for index in indices(lacking))
    return any(term.bind(table.binding(case)) not in case.hidden_amounts for case in cases)


def next_values(action: Action) -> dict[Atom, Expression]:
    """Returns what each number comes to that the action always adds to, takes from or scales."""
    return {
        target: Operation(_ARITHMETIC[op], (target, amount))
        for op, target, amount, condition, variables in action.updates
        if op in _ARITHMETIC and condition == TRUE and not variables and target != TOTAL_COST
    }


def when_worked(table: Table, expression: Expression) -> list[Millionths]:
    """Returns the expression's values before the steps that worked."""
    return values_in(table, expression, table.worked)


def values_in(table: Table, expression: Expression, cases: Cases) -> list[Millionths]:
    values = table.values(expression)
    return [value for index in indices(cases) if (value := values[index]) is not None]


def gap(comparison: Comparison) -> Expression:
    return Operation("-", (comparison.left, comparison.right))


def is_guard(table: Table, comparison: Comparison) -> bool:
    """Says whether the action moves the numbers towards the comparison's bound, as driving burns fuel."""
    before, after = table.values(gap(comparison)), table.values(gap(comparison), after=True)
    pairs = [(before[index], after[index]) for index in indices(table.worked)]
    moves = [
        SIGNS.get(comparison.op, 0) * (new - old) for old, new in pairs if not (old is None or new is None)
    ]
    return sum(move < 0 for move in moves) > sum(move > 0 for move in moves)


def split_constant(expression: Expression) -> tuple[Expression, Millionths]:
    """Returns `(- x 3)` as x and -3, and a number as 0 and itself."""
    if isinstance(expression, Number):
        return 0, millionths(expression)
    if isinstance(expression, Operation) and expression.op in "+-" and len(expression.parts) == 2:
        left, right = expression.parts
        if isinstance(right, Number):
            return left, millionths(right) * (1 if expression.op == "+" else -1)
        if isinstance(left, Number) and expression.op == "+":
            return right, millionths(left)
    return expression, 0


def plus(expression: Expression, amount: Millionths) -> Expression:
    """Adds to the expression's own constant, if it has one."""
    if not amount:
        return expression
    rest, constant = split_constant(expression)
    constant += amount
    if rest == 0:
        return as_number(constant)
    return Operation("+" if constant > 0 else "-", (rest, as_number(abs(constant)))) if constant else rest


def moved(comparison: Comparison, amount: Millionths) -> Comparison:
    """Raises the right side, or lowers the left if only that has a constant."""
    op, left, right = comparison
    is_on_the_left = isinstance(left, Number) or (split_constant(left)[1] and not split_constant(right)[1])
    if is_on_the_left and not isinstance(right, Number):
        return Comparison(op, plus(left, -amount), right)
    return Comparison(op, left, plus(right, amount))


def tightest(table: Table, comparison: Comparison) -> Comparison | None:
    """Moves the threshold to the furthest value with which the action has worked."""
    gaps, sign = when_worked(table, gap(comparison)), SIGNS.get(comparison.op)
    if not gaps or (sign is None and len(set(gaps)) > 1):
        return None
    op = {1: ">=", -1: "<=", None: "="}[sign]
    return moved(comparison._replace(op=op), min(gaps) if sign == 1 else max(gaps))


def ranges_kept(table: Table, expression: Expression) -> list[Comparison]:
    """Returns the comparisons that hold the expression to the values with which the action has worked."""
    if not (values := when_worked(table, expression)):
        return []
    low, high = as_number(min(values)), as_number(max(values))
    if low == high:
        return [Comparison("=", expression, low)]
    return [Comparison(">=", expression, low), Comparison("<=", expression, high)]


def orders_kept(table: Table, action: Action) -> Iterator[Comparison]:
    """Yields how two numbers, or a number and another's next value, compared whenever the action worked."""
    terms = known_terms(table)
    pairs: list[tuple[Expression, Expression]] = list(combinations(terms, 2))
    pairs += [
        (value, term) for target, value in next_values(action).items() for term in terms if term != target
    ]
    for left, right in pairs:
        if gaps := when_worked(table, Operation("-", (left, right))):
            signs = {(value > 0) - (value < 0) for value in gaps}
            for op, allowed in ("=", {0}), (">", {1}), ("<", {-1}), (">=", {0, 1}), ("<=", {-1, 0}):
                if signs == allowed:
                    yield Comparison(op, left, right)
