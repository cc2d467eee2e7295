"""Lists a program's mutants, each as an edit of its source."""

import ast
import random
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import accumulate
from typing import NamedTuple

from worldgen.checks.mutation.operators import conditions, replacements

_NOT_RULES = {"solve", "from_facts", "from_step", "getTaskDescription"}
_SPACES = {"observation_space", "action_space"}
_SHOWN = 70


class Mutant(NamedTuple):
    line: int
    lines: range  # of its statement, or of the head of a compound one
    start: int  # in bytes of UTF-8, as `ast` counts
    end: int
    old: str
    new: str
    is_expression: bool

    @property
    def replacement(self) -> str:
        return f"({self.new})" if self.is_expression else self.new

    def __str__(self) -> str:
        old, new = (_cut(text) for text in (self.old, self.new))
        return f"`{old}` is dropped" if self.new == "pass" else f"`{old}` becomes `{new}`"


def list_mutants(source: str, reached: Collection[int]) -> list[Mutant]:
    """Returns them in a seeded order, in which every line has one before any line has two.

    `reached` holds the lines that were seen to run. The source's lines must end in a line feed.
    """
    module, data = ast.parse(source), source.encode()
    offsets = [0, 0, *accumulate(len(line) + 1 for line in data.split(b"\n"))]
    mutants = {}
    for node, statement in _rules(module, module, _unused_functions(module, reached)):
        changes = [(node, other) for other in replacements(node)]
        changes += [(test, ast.Constant(value)) for test in conditions(node) for value in (False, True)]
        for old, new in changes:
            assert isinstance(old, ast.expr | ast.stmt) and old.end_lineno and old.end_col_offset
            start, end = offsets[old.lineno] + old.col_offset, offsets[old.end_lineno] + old.end_col_offset
            before, after = ast.unparse(old), ast.unparse(new)
            mutant = Mutant(
                old.lineno, _head(statement), start, end, before, after, isinstance(new, ast.expr)
            )
            if before != after:
                mutants[start, end, after] = mutant
    shuffled = random.Random(0).sample(list(mutants.values()), len(mutants))
    taken, turns = Counter[int](), {}
    for mutant in shuffled:
        turns[mutant] = taken[mutant.line]
        taken[mutant.line] += 1
    return sorted(shuffled, key=turns.__getitem__)


def _rules(
    scope: ast.AST, statement: ast.AST, unused: Collection[ast.AST]
) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Yields each node that is part of a rule, with the statement that holds it."""
    for node in ast.iter_child_nodes(scope):
        if node not in unused and _is_rule(node):
            holder = node if isinstance(node, ast.stmt) else statement
            yield node, holder
            yield from _rules(node, holder, unused)


def _is_rule(node: ast.AST) -> bool:
    match node:
        case ast.JoinedStr() | ast.Raise() | ast.Assert() | ast.pattern():
            return False
        case ast.Expr(ast.Call(ast.Name("print"))) | ast.If(ast.Compare(ast.Name("__name__"))):
            return False
        case ast.Assign([ast.Name(name) | ast.Attribute(attr=name)]):
            return name not in _SPACES
    return not (isinstance(node, ast.FunctionDef) and node.name in _NOT_RULES)


def _unused_functions(module: ast.Module, reached: Collection[int]) -> set[ast.AST]:
    """Those such as `render`, which never ran and which no rule names."""
    nodes = [node for node, _ in _rules(module, module, ())]
    named = {"step", "set_state", "reset", "__init__", "generatePossibleActions", "calculateScore"}
    for node in nodes:
        match node:
            case ast.Name(name) | ast.Attribute(attr=name) | ast.Constant(str(name)):
                named.add(name)
    return {
        node
        for node in nodes
        if isinstance(node, ast.FunctionDef)
        and node.name not in named
        and not any(part.lineno in reached for part in node.body)
    }


def _head(statement: ast.AST) -> range:
    assert isinstance(statement, ast.stmt) and statement.end_lineno
    body = getattr(statement, "body", None)
    return range(
        statement.lineno, max(statement.lineno + 1, body[0].lineno if body else statement.end_lineno + 1)
    )


def _cut(text: str) -> str:
    return text if len(text) <= _SHOWN else f"{text[:_SHOWN]}..."
