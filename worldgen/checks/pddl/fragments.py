"""Reads the pieces of PDDL that tests are written in. It also runs in the sandbox, beside the fixture."""

import re
from collections.abc import Callable
from typing import TypeVar

from worldgen_planner.arithmetic import amounts_in, entry, millionths
from worldgen_planner.diagnostics import PddlError, did_you_mean
from worldgen_planner.model import EQUALS, Atom, Domain, Formula, Problem, State, Step
from worldgen_planner.reading.problem import parse_condition, parse_problem
from worldgen_planner.reading.source import Reading

_Value = TypeVar("_Value")
_ATOM = re.compile(r"\s*\(\s*(\w[^()?;]*)\)\s*|\s*(\w[^()?;]*)")
_ENTRY = re.compile(
    r"\s*\(\s*=\s*(\([^()]*\)|[a-z][\w-]*\s)\s*([-+]?(?:\d{1,40}\.?\d{0,40}|\.\d{1,40})(?:e[-+]?\d{1,3})?)\s*\)\s*",
    re.ASCII | re.IGNORECASE,
)


class MalformedTest(ValueError):
    """The test cannot be run on this domain, or contradicts itself."""


def read_start(domain: Domain, objects: str, state: str, goal: str = "", metric: str = "") -> Problem:
    """Returns the problem that is made of these pieces."""
    for field, text in (("objects", objects), ("state", state), ("a condition", goal), ("metric", metric)):
        _require_balanced(field, text)
    sections = f"(:objects {objects}\n) (:init {state}\n) (:goal (and {goal}\n))"
    sections += f" (:metric {metric}\n)" * bool(metric)
    return _strictly(lambda: parse_problem(f"(define (problem test) {sections})", domain))


def read_condition(domain: Domain, text: str, start: Problem | None = None) -> Formula:
    _require_balanced("a condition", text)
    return _strictly(lambda: parse_condition(text, domain, start.objects if start else {}))


def read_step(domain: Domain, text: str, start: Problem) -> Step:
    """Whether the arguments are of the right types is for the domain to say."""
    if (step := read_atom(text)) is None or step.name == EQUALS:
        raise MalformedTest(f"expected an action, as in (name object ...), found {text!r}")
    if step.name not in domain.actions:
        raise MalformedTest(
            f"there is no action {step.name}; {did_you_mean(step.name, domain.actions)}".rstrip("; ")
        )
    if len(step.args) != (wanted := len(domain.actions[step.name].parameters)):
        raise MalformedTest(f"{step.name} takes {wanted} arguments, given {len(step.args)}")
    for arg in step.args:
        if arg not in start.objects and arg not in domain.constants:
            raise MalformedTest(f"object {arg} is not declared")
    return step


def read_atom(text: str) -> Atom | None:
    """Reads `(name object ...)`, with or without the parentheses, or an entry: `(= (fuel truck) 4)`."""
    if (match := _ENTRY.fullmatch(text)) and (term := read_atom(match[1])):
        return entry(term, millionths(match[2].lower()))
    if match := _ATOM.fullmatch(text):
        name, *args = (match[1] or match[2]).lower().replace(",", " ").split()
        return Atom(name, tuple(args))
    return None


def whole_state(problem: Problem) -> State:
    """Returns the initial state with an entry for every number, also for those that no action changes."""
    changing = amounts_in(problem.init)
    return problem.init | {
        entry(term, millionths(value)) for term, value in problem.values.items() if term not in changing
    }


def write_changes(before: State, after: State) -> str:
    """As a test's `effect` would state them: a number that changes is given by its new value."""
    deleted = [atom for atom in sorted(before - after) if atom.name != EQUALS]
    return " ".join([*map(str, sorted(after - before)), *(f"(not {atom})" for atom in deleted)])


def _require_balanced(field: str, text: str) -> None:
    """A piece must not close the section that it is put in."""
    depth = 0
    for character in re.findall(r"[()]", re.sub(r";.*", "", text)):
        depth += 1 if character == "(" else -1
        if depth < 0:
            break
    if depth:
        raise MalformedTest(f"{field} has {'a missing' if depth > 0 else 'an extra'} )")


def _strictly(read: Callable[[], Reading[_Value]]) -> _Value:
    try:
        reading = read()
        diagnostics = reading.diagnostics
    except PddlError as error:
        diagnostics = error.diagnostics
    causes = {
        item.message + f"; {item.hint}" * item.hint.startswith("did you mean"): None
        for item in diagnostics
        if item.level != "warning" and item.code != "stray-comma"
    }
    if causes:
        raise MalformedTest("; ".join(list(causes)[:3]))
    return reading.value
