"""The tries of one action, and what can be asked of each."""

import operator
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from worldgen.align.changes import counted
from worldgen.envs.adapter import Attempt, Body
from worldgen.envs.rulebook import Rule
from worldgen_planner import Atom, Domain, Interpreter, Problem
from worldgen_planner.arithmetic import entry, millionths
from worldgen_planner.model import TRUE, Comparison, Formula, Junction, Number

_COMPARE = {"<": operator.lt, "<=": operator.le, "=": operator.eq, ">=": operator.ge, ">": operator.gt}


class Trial(NamedTuple):
    attempt: Attempt
    source: str  # for people: a game and a step


def holds(condition: Formula, attempt: Attempt, domain: Domain) -> bool:
    """Says whether the condition held before the attempt. The common forms need no interpreter."""
    match condition:
        case Atom() if not domain.axioms:
            return condition in attempt.facts
        case Junction(op, parts):
            return (all if op == "and" else any)(holds(part, attempt, domain) for part in parts)
        case Comparison(op, Atom() as term, int() | float() as bound) if term in attempt.values:
            return bool(_COMPARE[op](attempt.values[term], bound))
    state = attempt.facts.union(entry(term, millionths(value)) for term, value in attempt.values.items())
    return Interpreter(domain, Problem("trial", domain.name, {}, state, TRUE)).holds(condition, state)


def chance_to_show(rule: Rule, attempt: Attempt, body: Body) -> float:
    """Returns the chance of the likeliest effect that could have been seen. A full store shows no gain."""
    chances = [chance for fact, chance in rule.adds.items() if fact not in attempt.facts]
    for term, (amount, chance) in rule.changes.items():
        if amount < 0 and term in body.vitals:
            continue  # that may be drift, so it is no sign that the action worked
        if term in attempt.values_after and would_show(amount, attempt.values[term], body):
            chances.append(chance)
    return max(chances, default=0)


def would_show(amount: Number, before: Number, body: Body) -> bool:
    return body.clamp(before + amount) != before


def attempts_of(trials: Iterable[Trial], *, worked: bool) -> list[Attempt]:
    return [trial.attempt for trial in trials if trial.attempt.worked == worked]


def cite(what: str, trials: Sequence[Trial]) -> str:
    return f"{what} {counted(len(trials), 'time')}" + (f", as at {trials[0].source}" if trials else "")
