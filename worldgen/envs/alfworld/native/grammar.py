"""Reads a game's grammar: each action's command and feedback, and the rules that expand symbols."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from worldgen.envs.alfworld.native.templates import GrammarError, Template, parse_template

_GAP = re.compile(r"(?:\s+|#.*)*")
_FIELD = re.compile(
    rf'(\w+)\s*::\s*(?:"""((?:[^"]++|"(?!""))*+)"""|"([^"]*)")\s*;{_GAP.pattern}',
)
_ACTION = re.compile(rf"action\s+([\w/-]+)\s*\{{{_GAP.pattern}")
_NEGATED = re.compile(r"(?:not_|!)(\w+)")
_COMMENT_LINE = re.compile(r"^[ \t]*#.*", re.MULTILINE)


class Rule(NamedTuple):
    condition: str  # a query; empty for a rule that always applies
    template: Template


class Phrasing(NamedTuple):
    command: Template
    feedback: Template


class Grammar(NamedTuple):
    actions: Mapping[str, Phrasing]  # by the action's name in lower case
    rules: Mapping[str, list[Rule]]  # the first that applies expands the symbol
    negated: frozenset[str]  # holds each predicate that a query negates


def parse_grammar(text: str) -> Grammar:
    actions: dict[str, Phrasing] = {}
    rules: dict[str, list[Rule]] = {}
    for action, fields in _declarations(text):
        if action:
            if not {"template", "feedback"} <= fields.keys():
                raise GrammarError(f"action {action} needs a template and a feedback")
            templates = (
                parse_template(fields["template"][3] or ""),
                parse_template(fields["feedback"][3] or ""),
            )
            actions[action.lower()] = Phrasing(*templates)
        if block := fields.get("grammar"):
            rules.update(_parse_rules(block))
    return Grammar(actions, rules, frozenset(_NEGATED.findall(text)))


def _declarations(text: str) -> Iterator[tuple[str, dict[str, re.Match[str]]]]:
    """Each action's name and fields. A grammar block outside any action comes with no name."""
    position = _after_gap(text, 0)
    while position < len(text):
        if action := _ACTION.match(text, position):
            position, fields = action.end(), {}
            while field := _FIELD.match(text, position):
                position, fields[field[1]] = field.end(), field
            if not text.startswith("}", position):
                raise GrammarError(f"line {_line(text, position)}: expected a field or }} in {action[1]}")
            position = _after_gap(text, position + 1)
            yield action[1], fields
        elif (field := _FIELD.match(text, position)) and field[1] == "grammar":
            position = field.end()
            yield "", {"grammar": field}
        else:
            raise GrammarError(f"line {_line(text, position)}: expected an action or a whole grammar block")


def _parse_rules(block: re.Match[str]) -> dict[str, list[Rule]]:
    try:
        symbols = json.loads(_COMMENT_LINE.sub("", block[2] or ""))
    except (ValueError, RecursionError) as error:
        line = _line(block.string, block.start()) + getattr(error, "lineno", 1) - 1
        raise GrammarError(f"line {line}: not valid JSON: {getattr(error, 'msg', error)}") from None
    if not isinstance(symbols, dict) or not all(isinstance(rules, list) for rules in symbols.values()):
        raise GrammarError(f"line {_line(block.string, block.start())}: expected a list of rules per symbol")
    return {symbol: [_parse_rule(symbol, rule) for rule in rules] for symbol, rules in symbols.items()}


def _parse_rule(symbol: str, rule: Any) -> Rule:
    if isinstance(rule, dict):
        condition, text = rule.get("condition") or "", rule.get("rhs")
        if isinstance(condition, str) and isinstance(text, str):
            return Rule(condition, parse_template(text))
    raise GrammarError(f'a rule for #{symbol}# needs the text "rhs", and may have the text "condition"')


def _after_gap(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _line(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1
