"""Finds the pytest tests that show nothing: the skipped, the xfailed, and those that assert nothing."""

import ast
import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence

from worldgen.findings import Finding
from worldgen_sandbox import Outcome

IDLE_TEST = "idle-test"

_ASSERTING_CALLS = ("raises", "warns", "fail")  # and any whose name begins with "assert"
_HIDES_ASSERTIONS = {"AssertionError", "Exception", "BaseException"}
_SHOWN = 5


def idle_tests(source: str, outcomes: Sequence[Outcome], asserting: Collection[str] = ()) -> dict[str, str]:
    """Returns the reason for each idle test, by pytest's id. `asserting` names further calls that assert."""
    empty = without_assertions(source, asserting)
    idle = {}
    for name, status, _ in outcomes:
        if status == "skipped":
            idle[name] = "is skipped or expected to fail"
        elif status == "passed" and name.partition("[")[0].partition("::")[2] in empty:
            idle[name] = "asserts nothing"
    return idle


def idle_findings(file: str, outcomes: Sequence[Outcome], idle: Mapping[str, str]) -> list[Finding]:
    messages = [f"{name} {reason}" for name, reason in idle.items()]
    if not outcomes:
        messages = [f"{file} runs no test function"]
    return [Finding("warning", IDLE_TEST, message, file) for message in messages[:_SHOWN]]


def without_assertions(source: str, asserting: Collection[str] = ()) -> list[str]:
    """Returns the functions and methods that cannot fail, named as in `TestDoor::test_open`."""
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(source)  # read, never run
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []  # pytest reports it
    return [name for name, node in _functions(module) if not can_fail(node, module, asserting)]


def can_fail(test: ast.AST, module: ast.Module, asserting: Collection[str] = ()) -> bool:
    """Whether the test holds an assertion, or names a helper or fixture of the module that does."""
    helpers = [node for node in ast.walk(module) if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    reached = [test]
    for part in reached:
        nodes = list(_live_nodes(part))
        if any(_asserts(node, asserting) for node in nodes):
            return True
        named = set(map(_name, nodes))
        reached += [helper for helper in helpers if helper.name in named and helper not in reached]
    return False


def _functions(scope: ast.Module | ast.ClassDef, prefix: str = "") -> Iterator[tuple[str, ast.AST]]:
    for node in scope.body:
        if isinstance(node, ast.FunctionDef):
            yield prefix + node.name, node
        elif isinstance(node, ast.ClassDef):
            yield from _functions(node, f"{prefix}{node.name}::")


def _live_nodes(root: ast.AST) -> Iterator[ast.AST]:
    """Leaves out what follows a return, and what a `try` keeps from failing the test."""
    pending = [root]
    for node in pending:
        yield node
        hidden = node.body if isinstance(node, ast.Try) and any(map(_hides, node.handlers)) else []
        for child in ast.iter_child_nodes(node):
            if child not in hidden:
                pending.append(child)
            if isinstance(child, ast.Return) and isinstance(node, ast.FunctionDef):
                break


def _hides(handler: ast.ExceptHandler) -> bool:
    return handler.type is None or any(_name(node) in _HIDES_ASSERTIONS for node in ast.walk(handler.type))


def _asserts(node: ast.AST, asserting: Collection[str]) -> bool:
    if isinstance(node, ast.Call):
        name = _name(node.func)
        return name.startswith("assert") or name in _ASSERTING_CALLS or name in asserting
    return isinstance(node, ast.Raise) or (isinstance(node, ast.Assert) and not _always_true(node.test))


def _always_true(claim: ast.expr) -> bool:
    match claim:
        case ast.Constant(value):
            return bool(value)
        case ast.Tuple(parts):  # assert (claim, "message")
            return bool(parts)
        case ast.BoolOp(ast.Or(), parts):
            return any(map(_always_true, parts))
        case ast.Compare(ast.Name(left), [ast.Eq() | ast.Is()], [ast.Name(right)]):
            return left == right
    return not any(isinstance(node, ast.Name) for node in ast.walk(claim))  # as in 1 + 1 == 2


def _name(node: ast.AST) -> str:
    match node:
        case ast.Name(name) | ast.Attribute(_, name) | ast.arg(name):
            return name
    return ""
