"""Reads a template: text with `#symbols#`, `{expressions | queries}` and `[{lists}]` in it.

Expressions have Python's syntax. They are turned into functions node by node, and never run as code.
"""

import ast
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from worldgen.envs.alfworld.native.entities import Entity

Value: TypeAlias = Entity | str | None
Expression: TypeAlias = Callable[[Mapping[str, Entity]], Value]
Placeholder: TypeAlias = tuple[str, str]  # a name and a type; another type makes another placeholder


class GrammarError(Exception):
    """A fault in a game's grammar."""


class Pattern(NamedTuple):
    predicate: str
    placeholders: tuple[Placeholder, ...]


class Symbol(NamedTuple):
    name: str


class Slot(NamedTuple):
    """Its content, once for each answer to the query."""

    content: Symbol | Expression
    query: str
    listed: bool
    variables: frozenset[str]  # those that the expression reads


Template: TypeAlias = tuple[str | Symbol | Slot, ...]

_SYMBOL = r"[\w()/!<>\-\s,.]+"
_LITERAL = r'[^;|"<>\[\]#{}]'
_PREAMBLE = re.compile(r"(?://.*\n?|\s+)*")
_PART = re.compile(
    rf"""\t*+(?:
        (?P<listed>\[)?
        \{{ (?: \#(?P<inner>{_SYMBOL})\# | (?P<expression>[^|\[\]{{}}\n<>]++) )
            (?: \s*+\|\s*+ (?P<query>[^;|{{}}\n\[\]\#]++) )? \}}
        (?(listed)\])
      | \#(?P<symbol>{_SYMBOL})\#
      | "(?P<quoted>{_LITERAL}*+)"
      | (?P<text>{_LITERAL}++)
    )""",
    re.VERBOSE,
)
_PATTERN = re.compile(r"\s*(!?)([\w/]+)\s*\(([^()]*)\)\s*")
_PLACEHOLDER = re.compile(r"\s*([\w']+)\s*(?::\s*([\w/-]+)\s*)?")


@lru_cache(maxsize=1024)
def parse_template(text: str) -> Template:
    """Like the official engine, drops leading white space, and all that follows a stray `;`, `}` or such."""
    parts: list[str | Symbol | Slot] = []
    preamble = _PREAMBLE.match(text)
    position = preamble.end() if preamble else 0
    while part := _PART.match(text, position):
        position = part.end()
        query, listed = part["query"] or "", bool(part["listed"])
        if part["inner"]:
            parts.append(Slot(Symbol(part["inner"]), query, listed, frozenset()))
        elif part["expression"]:
            expression, variables = _parse_expression(part["expression"])
            parts.append(Slot(expression, query, listed, variables))
        else:
            parts.append(Symbol(part["symbol"]) if part["symbol"] else part["text"] or part["quoted"] or "")
    return tuple(parts)


@lru_cache(maxsize=1024)
def parse_query(text: str) -> tuple[Pattern, ...]:
    """Patterns joined by `&`, such as `in(o:object, r:receptacle) & not_opened(r:receptacle)`."""
    patterns = []
    for part in text.split("&") if text else ():
        pattern = _PATTERN.fullmatch(part)
        listed = pattern[3].split(",") if pattern and pattern[3].strip() else []
        found = [match for word in listed if (match := _PLACEHOLDER.fullmatch(word))]
        if not pattern or len(found) < len(listed):
            raise GrammarError(f"cannot read the query {text!r}")
        placeholders = tuple((match[1], match[2] or match[1].rstrip("'")) for match in found)
        patterns.append(Pattern(negation(pattern[2]) if pattern[1] else pattern[2], placeholders))
    return tuple(patterns)


def negation(predicate: str) -> str:
    return predicate.removeprefix("not_") if predicate.startswith("not_") else f"not_{predicate}"


def _parse_expression(text: str) -> tuple[Expression, frozenset[str]]:
    try:
        tree = ast.parse(text.strip(), mode="eval")
        variables = frozenset(node.id for node in ast.walk(tree) if isinstance(node, ast.Name))
        return _function_of(tree.body), variables
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        allowed = "variables, their fields, strings, None, + and or"
        raise GrammarError(f"cannot read the expression {text[:100]!r}; it may hold {allowed}") from None


def _function_of(node: ast.expr) -> Expression:
    match node:
        case ast.Name(name):
            return lambda variables: variables[name]
        case ast.Constant(str() | None as constant):
            return lambda _: constant
        case ast.Attribute(ast.Name(name), field) if field in Entity._fields:
            index = Entity._fields.index(field)
            return lambda variables: variables[name][index]
        case ast.BinOp(left, ast.Add(), right):
            first, second = _function_of(left), _function_of(right)
            return lambda variables: _concatenate(first(variables), second(variables))
        case ast.BoolOp(ast.Or(), options):
            *others, last = map(_function_of, options)
            return lambda variables: _first_true(others, variables) or last(variables)
    raise ValueError


def _concatenate(first: Value, second: Value) -> str:
    if isinstance(first, str) and isinstance(second, str):
        return first + second
    raise GrammarError("+ joins only text, such as a variable's name")


def _first_true(options: list[Expression], variables: Mapping[str, Entity]) -> Value:
    for option in options:
        if value := option(variables):
            return value
    return None
