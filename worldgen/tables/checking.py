"""Checks a problem that was built from tables against its domain."""

from collections.abc import Iterator
from itertools import product

from worldgen.errors import planner_errors
from worldgen.findings import Finding, from_diagnostics, has_errors
from worldgen.tables.faults import refusal
from worldgen_planner import Interpreter, LimitExceeded, Limits, parse_problem, solve
from worldgen_planner.model import TOTAL_COST, Domain, Problem
from worldgen_planner.numeric import first_amounts

UNDECIDED = "undecided"
# A quick look, in work and not in seconds, so that a busy machine gives the same warnings.
_LIMITS = Limits(ground_size=100_000, work=100_000_000)
_TERMS_LISTED = 3


@planner_errors()
def check_problem(text: str, domain: Domain, file: str) -> list[Finding]:
    """Returns warnings, since tables may truly ask for what cannot be done. Raises InputError."""
    reading = parse_problem(text, domain, file)
    findings = from_diagnostics(reading.diagnostics, strict=True)
    if has_errors(findings):
        raise refusal(findings)
    doubts = [*_missing_values(domain, reading.value), *_solvability(domain, reading.value)]
    return [*findings, *(Finding("warning", code, message, file) for code, message in doubts)]


def _missing_values(domain: Domain, problem: Problem) -> Iterator[tuple[str, str]]:
    """A function of several objects, such as a length, need not have a value for all of them."""
    interpreter, given = Interpreter(domain, problem), first_amounts(problem)
    for name, parameters in domain.functions.items():
        ranges = [interpreter.objects(parameter.types) for parameter in parameters]
        if name == TOTAL_COST.name or not all(ranges):
            continue
        if len(parameters) > 1:
            missing = [] if any(term.name == name for term in given) else [f"({name} ...)"]
        else:
            missing = [
                f"({' '.join((name, *args))})" for args in product(*ranges) if (name, args) not in given
            ]
        if missing:
            listed = " ".join(missing[:_TERMS_LISTED]) + " ..." * (len(missing) > _TERMS_LISTED)
            yield "missing-value", f"nothing gives a value to {listed}, so no action can read it at the start"


def _solvability(domain: Domain, problem: Problem) -> Iterator[tuple[str, str]]:
    if Interpreter(domain, problem).holds(problem.goal, problem.init):
        yield "trivial-problem", "the goal already holds at the start"
        return
    try:
        solution = solve(domain, problem, limits=_LIMITS)
    except LimitExceeded:
        yield UNDECIDED, "a short search did not show whether a plan exists; `worldgen plan` searches on"
        return
    if solution.plan is None:
        yield "unsolvable-problem", f"no plan exists: {solution.reason}"
