"""Numbers, functions and arithmetic."""

import re
from typing import TYPE_CHECKING

from worldgen_planner.arithmetic import LARGEST, as_number, millionths
from worldgen_planner.diagnostics import did_you_mean
from worldgen_planner.model import TOTAL_COST, TOTAL_TIME, Atom, Expression, Number, Operation
from worldgen_planner.reading.source import Group, Node, Source, Word

if TYPE_CHECKING:
    from worldgen_planner.reading.formulas import FormulaReader, Scope

MAX_COST = 10**9
MAX_TERMS = 2000  # of one expression, which the kernels walk by recursion

OPERATORS = ("+", "-", "*", "/")
_NUMBER = r"[-+]?([0-9]{1,40}\.?[0-9]{0,40}|\.[0-9]{1,40})(e[-+]?[0-9]{1,2})?"
_UNSUPPORTED = {"#t": "continuous effects", "?duration": "durative actions", "is-violated": "preferences"}
_FOREIGN = {"abs", "min", "max", "mod", "sqrt", "floor", "ceil", "round", "pow", "exp", "log", "sum"}


def is_number(node: Node) -> bool:
    return isinstance(node, Word) and (
        (node.isascii() and node.isdigit() and len(node) < 40) or re.fullmatch(_NUMBER, node) is not None
    )


def read_number(source: Source, node: Node) -> Number | None:
    if not is_number(node):
        found = f", found {node}" if isinstance(node, Word) else ""
        source.error("bad-number", node, f"expected a number{found}", "write it as 12, -3 or 0.5")
        return None
    assert isinstance(node, Word)
    value = int(node) if node.isdigit() else as_number(millionths(str(node)))
    if abs(value) > LARGEST:
        source.error("bad-number", node, f"a number must be from -{LARGEST:,} to {LARGEST:,}")
        return None
    if value != float(node):
        message = f"numbers have six decimals, so this is read as {value:.6f}"
        source.report("warning", "rounded-number", node, message)
    return value


def check_cost(source: Source, node: Node, value: Number) -> None:
    if not 0 <= value <= MAX_COST:
        source.error("bad-number", node, f"a cost must be from 0 to {MAX_COST:,}")


class ExpressionReader:
    def __init__(self, formulas: "FormulaReader", *, in_domain: bool) -> None:
        self._formulas, self._source = formulas, formulas.source
        # A problem can read the totals, though no domain declares them as ordinary functions.
        totals = () if in_domain else (TOTAL_COST.name, TOTAL_TIME.name)
        self._functions = {**dict.fromkeys(totals, ()), **formulas.domain.functions}
        self._terms_left = MAX_TERMS

    def knows(self, function: str) -> bool:
        return function in self._functions

    def is_expression(self, node: Node) -> bool:
        """Tells a side of `=` that is a number from one that is an object."""
        if isinstance(node, Group):
            return True
        return not self._formulas.is_object(node) and (is_number(node) or node in self._functions)

    def read(self, node: Node, scope: "Scope") -> Expression:
        self._terms_left = MAX_TERMS
        expression = self._expression(node, scope)
        if self._terms_left < 0:
            self._source.error("too-long", node, f"an expression can have at most {MAX_TERMS:,} terms")
        return expression

    def function(self, node: Node, scope: "Scope") -> Atom | None:
        """A function with no arguments may be written without parentheses."""
        if isinstance(node, Word):
            word, node = node, Group([node])
            node.offset = word.offset
        name = node.head
        if (parameters := self._functions.get(name)) is not None:
            return self._formulas.application(node, parameters, scope)
        if name in _UNSUPPORTED and name not in scope:
            self._source.unsupported(node, _UNSUPPORTED[name])
        elif not name or name[0] == "?" or is_number(node[0]) or self._formulas.is_object(name):
            message = f"expected a number or a function, found {name or '('}"
            self._source.error("bad-expression", node, message, "write as in (+ (fuel ?t) 1)")
        else:
            self._source.error(
                "undeclared-function", node, f"function {name} is not declared", self.hint(name)
            )
        return None

    def _expression(self, node: Node, scope: "Scope") -> Expression:
        self._terms_left -= 1
        if is_number(node):
            return read_number(self._source, node) or 0
        if isinstance(node, Word) or node.head not in OPERATORS:
            return self.function(node, scope) or 0
        op = str(node.head)
        if len(node) < (2 if op == "-" else 3):
            self._source.error("bad-expression", node, f"{op} takes two numbers, given {len(node) - 1}")
            return 0
        return Operation(op, tuple([self._expression(part, scope) for part in node[1:]]))

    def hint(self, name: str) -> str:
        if name in self._formulas.domain.predicates:
            return f"{name} is a predicate, so it is true or false; declare a number in :functions"
        if name in _FOREIGN:
            return "PDDL's arithmetic is + - * and /; tell the cases apart with when"
        return did_you_mean(name, self._functions) or "add it to :functions"
