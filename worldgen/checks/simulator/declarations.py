"""Reads the parameters that a simulator declares, as in `GRAVITY = 9.8  # fit: 1 to 30`. Nothing is run."""

import ast
import io
import math
import re
import tokenize
import warnings
from collections import Counter
from itertools import accumulate

from worldgen.findings import Finding
from worldgen.guest.fitting.parameters import Parameter

MOST_PARAMETERS = 30
_MARK = re.compile(r"#\s*fit\s*(:|[-+\d.\[(])", re.I)

_NUMBER = r"[-+]?(?:\d[\d_]*\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_RANGE = re.compile(
    rf"(?:#\s*fit\s*:?|\bfit\s*:)\s*({_NUMBER})\s+to\s+({_NUMBER})(?![\w.]|\s*[*^])(\W*integer\b)?", re.I
)
FORM = "write `NAME = 9.8  # fit: 1 to 30` at the top level, or `NAME = 4  # fit: 1 to 9, integer`"


class _BadDeclaration(Exception):
    pass


def declared_parameters(source: str) -> tuple[list[Parameter], list[Finding]]:
    """Returns the sound declarations, and a finding for each other. A source that does not parse has none."""
    if not re.search(r"#.*\bfit", source, re.I):
        return [], []
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(source)
        tokens = list(tokenize.generate_tokens(io.StringIO(source).readline))
    except (SyntaxError, ValueError, RecursionError, MemoryError, tokenize.TokenError):
        return [], []
    parameters: list[Parameter] = []
    findings = []
    for token in tokens:
        if token.type == tokenize.COMMENT and is_declaration(token.string):
            line, column = token.start
            try:
                if len(parameters) == MOST_PARAMETERS:
                    raise _BadDeclaration(f"at most {MOST_PARAMETERS} parameters can be fitted")
                parameters.append(_parameter(source, module, line, token.string))
            except _BadDeclaration as error:
                finding = Finding("error", "bad-parameter", str(error), hint=FORM)
                findings.append(
                    finding._replace(line=line, column=column + 1, source_line=token.line.rstrip())
                )
    return parameters, findings


def is_declaration(comment: str) -> bool:
    """Whether it is meant as one, sound or not."""
    return bool(_MARK.match(comment) or _RANGE.search(comment))


def _parameter(source: str, module: ast.Module, line: int, comment: str) -> Parameter:
    name, node = _assignment(module, line)
    lines = source.split("\n")
    offset = [0, *accumulate(len(text) + 1 for text in lines)][line - 1]
    # `ast` counts columns in bytes.
    start, end = (
        offset + len(lines[line - 1].encode()[:at].decode()) for at in (node.col_offset, node.end_col_offset)
    )
    if not re.fullmatch(_NUMBER, source[start:end], re.I):
        raise _BadDeclaration(
            f"the first guess for {name} must be a plain number, not {source[start:end]:.60}"
        )
    if not (found := _RANGE.search(comment)):
        raise _BadDeclaration(f"the range of {name} must be two plain numbers, as in `1 to 30`")
    try:
        value, low, high = map(float, (source[start:end], found[1], found[2]))
    except ValueError as error:
        raise _BadDeclaration(f"the range of {name} cannot be read: {error}") from None
    if not (low < high and math.isfinite(high - low)):
        raise _BadDeclaration(f"the range of {name} must be finite and rise, not go from {low:g} to {high:g}")
    if not low <= value <= high:
        raise _BadDeclaration(f"{name} is {value:g}, which is outside its range of {low:g} to {high:g}")
    if found[3] and any(number % 1 for number in (value, low, high)):
        raise _BadDeclaration(f"{name} is an integer, so its value and its range must be whole numbers")
    return Parameter(name, int(value) if found[3] else value, low, high, bool(found[3]), start, end)


def _assignment(module: ast.Module, line: int) -> tuple[str, ast.expr]:
    """The name that the line sets, and the value."""
    match [statement for statement in module.body if statement.lineno == statement.end_lineno == line]:
        case [ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), value=ast.expr() as value)]:
            if _settings(module)[name] > 1:
                raise _BadDeclaration(f"{name} is set again elsewhere, so a fitted value would not hold")
            return name, value
    raise _BadDeclaration("`# fit:` must follow an assignment to one name, on one line that is not indented")


def _settings(module: ast.Module) -> Counter[str]:
    """How often each name is assigned outside functions and classes."""
    statements = (item for item in module.body if not isinstance(item, ast.FunctionDef | ast.ClassDef))
    nodes = (node for statement in statements for node in ast.walk(statement))
    return Counter(
        node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    )
