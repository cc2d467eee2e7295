"""The small changes that can be made to one node of a Python program."""

import ast
import copy
from collections.abc import Iterator
from typing import Any

_FLIPPED = [
    (ast.Lt, ast.GtE),
    (ast.Gt, ast.LtE),
    (ast.Eq, ast.NotEq),
    (ast.In, ast.NotIn),
    (ast.Is, ast.IsNot),
]
_MOVED = [(ast.Lt, ast.LtE), (ast.Gt, ast.GtE)]
_SWAPPED = [(ast.Add, ast.Sub), (ast.Mult, ast.Div), (ast.FloorDiv, ast.Mod), (ast.BitAnd, ast.BitOr)]
_OPPOSITE_CALLS = [("min", "max"), ("any", "all"), ("minimum", "maximum")]
_FACTORS = (1.25, 0.8)


def replacements(node: ast.AST) -> Iterator[ast.AST]:
    """Yields what could stand in the node's place."""
    match node:
        case ast.Constant(value):
            yield from map(ast.Constant, _moved(value))
        case ast.Compare(ops=operators):
            for index, operator in enumerate(operators):
                for other in _partners(type(operator), [*_FLIPPED, *_MOVED]):
                    yield _with(node, ops=[*operators[:index], other(), *operators[index + 1 :]])
        case ast.BinOp(op=arithmetic) | ast.AugAssign(op=arithmetic):
            yield from (_with(node, op=other()) for other in _partners(type(arithmetic), _SWAPPED))
        case ast.BoolOp(connective, parts):
            yield _with(node, op=ast.Or() if isinstance(connective, ast.And) else ast.And())
            for dropped in parts:
                rest = [part for part in parts if part is not dropped]
                yield _with(node, values=rest) if rest[1:] else rest[0]
        case ast.UnaryOp(ast.Not() | ast.USub(), operand):
            yield operand
        case ast.Call(func=ast.Name("abs") | ast.Attribute(attr="abs" | "clip"), args=[operand, *_]):
            yield operand
        case ast.Call(func=ast.Name(name)):
            yield from (_with(node, func=ast.Name(other)) for other in _partners(name, _OPPOSITE_CALLS))
        case ast.Call(func=ast.Attribute(owner, name)):
            for other in _partners(name, _OPPOSITE_CALLS):
                yield _with(node, func=ast.Attribute(owner, other))
    if _can_be_dropped(node):
        yield ast.Pass()


def conditions(node: ast.AST) -> list[ast.expr]:
    """Returns the conditions by which the node chooses a branch."""
    if isinstance(node, ast.comprehension):
        return node.ifs
    return [node.test] if isinstance(node, ast.If | ast.IfExp) else []


def _moved(value: object) -> list[Any]:
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int) or (isinstance(value, float) and not value):
        return [value + 1, value - 1]
    return [float(f"{value * factor:.6g}") for factor in _FACTORS] if isinstance(value, float) else []


def _can_be_dropped(node: ast.AST) -> bool:
    """A `return` goes with its branch. The first value of a name stays too: without it, nothing runs."""
    match node:
        case ast.AugAssign() | ast.Delete() | ast.Break() | ast.Continue():
            return True
        case ast.Expr(value):
            return not isinstance(value, ast.Constant)
    return isinstance(node, ast.Assign) and node.col_offset > 0


def _partners(item: Any, pairs: list[Any]) -> list[Any]:
    return [second if item == first else first for first, second in pairs if item in (first, second)]


def _with(node: ast.AST, **fields: Any) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed
