"""Runs a world's Python rules on recorded or imagined steps."""

from functools import cache
from typing import Any


def verdicts(code: str, atoms: list[list[str]], cases: list[list[Any]]) -> list[bool]:
    """A case is its facts, its action and its history, each atom given by its index in `atoms`."""
    refuses, tuples = _load(code), [tuple(atom) for atom in atoms]
    return [
        bool(refuses({tuples[at] for at in facts}, tuples[action], [tuples[at] for at in history]))
        for facts, action, history in cases
    ]


@cache
def _load(code: str) -> Any:
    names: dict[str, Any] = {}
    exec(compile(code, "rule.py", "exec"), names)
    if not callable(names.get("refuses")):
        raise NameError("the rule defines no function refuses(facts, action, history)")
    return names["refuses"]
