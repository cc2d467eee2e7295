"""Checks a benchmark's plans with our validator, and ours with unified-planning's too."""

import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from planners import Task
from unified_planning.engines import SequentialPlanValidator, ValidationResultStatus
from unified_planning.io import PDDLReader

from worldgen_planner import (
    parse_plan,
    read_domain,
    read_problem,
    read_text,
    validate,
    write_domain,
    write_problem,
)
from worldgen_planner.model import Number
from worldgen_planner.portable import portable


def checked_cost(task: Task, text: str, is_ours: bool, checks: Counter[str]) -> Number | None:
    """None for an invalid plan."""
    domain = read_domain(task.domain).value
    result = validate(domain, read_problem(task.problem, domain).value, parse_plan(text, domain).value)
    checks["by our validator" if result.valid else "invalid, from a peer"] += 1
    if is_ours:
        agrees = _unified_planning_accepts(task, text)
        if not result.valid or agrees is False:
            print(f"{task.name}: OUR PLAN IS INVALID. {result.reason}")
            checks["INVALID, OF OURS"] += 1
            return None
        checks["by unified-planning too" if agrees else "unreadable to unified-planning"] += 1
    return result.cost if result.valid else None


def _unified_planning_accepts(task: Task, text: str) -> bool | None:
    reader, validator = PDDLReader(), SequentialPlanValidator()
    validator.skip_checks = True  # else it refuses cost functions that are defined only where they are used
    with warnings.catch_warnings(action="ignore"):
        for domain_text, problem_text in _spellings(task):
            with suppress(Exception):  # its reader raises many unrelated types
                problem = reader.parse_problem_string(domain_text, problem_text)
                plan = reader.parse_plan_string(problem, text)
                break
        else:
            return None
        if (
            problem.has_fluent("total-cost")
            and problem.initial_value(total := problem.fluent("total-cost")()) is None
        ):
            problem.set_initial_value(total, 0)  # as planners take it
        result = validator.validate(problem, plan)
    return bool(result.status == ValidationResultStatus.VALID)


def _spellings(task: Task) -> Iterator[tuple[str, str]]:
    """Yields the task as it is written, and then as we write it for stricter readers."""
    yield read_text(task.domain), read_text(task.problem)
    domain = read_domain(task.domain).value
    domain, problem, _ = portable(domain, read_problem(task.problem, domain).value)
    yield write_domain(domain, problem), write_problem(domain, problem)
