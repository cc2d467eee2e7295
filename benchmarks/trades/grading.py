"""Grades a domain against the reference."""

from collections import deque
from pathlib import Path

from worldgen.checks.pddl import compare_domains
from worldgen_planner import Domain, Interpreter, PddlError, State, Step, read_domain, read_problem

MAX_STATES = 2000


def grade(case: Path, reference: Path, written: Path) -> dict[str, object]:
    """A difference that the case's problems do not reach is listed, for a reader to hold against the spec."""
    try:
        domains = read_domain(reference).value, read_domain(written).value
        equivalent, differences, _ = compare_domains(*domains)
        if equivalent:
            return {"grade": "equivalent"}
        is_reached = any(_differ_when_reached(domains, problem) for problem in case.glob("problems/*.pddl"))
    except PddlError as error:
        return {"grade": "unreadable", "differences": [str(error)]}
    return {
        "grade": "differs" if is_reached else "differs only beyond the problems",
        "differences": [
            f"{item.message}: {(item.counterexample or {}).get('state')}" for item in differences
        ],
    }


def _differ_when_reached(domains: tuple[Domain, Domain], problem: Path) -> bool:
    reference, written = (Interpreter(domain, read_problem(problem, domain).value) for domain in domains)
    queue, seen = deque([reference.problem.init]), {reference.problem.init}
    while queue and len(seen) < MAX_STATES:
        state = queue.popleft()
        if (following := _successors(reference, state)) != _successors(written, state):
            return True
        queue += [successor for successor in dict.fromkeys(following.values()) if successor not in seen]
        seen.update(following.values())
    return False


def _successors(interpreter: Interpreter, state: State) -> dict[Step, State]:
    return {step: interpreter.apply(step, state) for step in interpreter.applicable(state)}
