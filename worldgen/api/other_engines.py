"""Hands a task to an engine of unified-planning."""

from collections.abc import Mapping
from typing import Any

from unified_planning.engines import OptimalityGuarantee
from unified_planning.engines import PlanGenerationResultStatus as Status
from unified_planning.environment import get_environment
from unified_planning.io import PDDLReader
from unified_planning.plans import PlanKind

import worldgen_planner
from worldgen.api.plan_result import PlanResult
from worldgen.api.task_files import Location, load_task
from worldgen.errors import InputError, LimitError
from worldgen.files import read_text
from worldgen_planner import Atom, PddlError, Step, write_domain, write_problem
from worldgen_planner.portable import portable
from worldgen_planner.up_engine import register


def plan_with(
    name: str, domain: Location, problem: Location, optimal: bool, seconds: float | None
) -> PlanResult:
    try:
        task, warnings = load_task(domain, problem)
    except PddlError as error:
        if all(item.code != "unsupported-feature" for item in error.diagnostics):
            raise
        return _solve(name, read_text(domain), read_text(problem), {}, optimal, seconds)
    plain_domain, plain_problem, names = portable(*task)
    assert plain_problem is not None
    texts = write_domain(plain_domain, plain_problem), write_problem(plain_domain, plain_problem)
    result = _solve(name, *texts, names, optimal, seconds)._replace(warnings=warnings)
    if result.steps is None:
        return result
    checked = worldgen_planner.validate(*task, result.steps)
    if not checked.valid:
        raise InputError(f"the engine {name} gave a plan that does not work: {checked.reason}")
    return result._replace(cost=checked.cost)


def _solve(
    name: str, domain: str, problem: str, names: Mapping[str, str], optimal: bool, seconds: float | None
) -> PlanResult:
    with _engine(name) as engine:
        try:
            task = PDDLReader().parse_problem_string(domain, problem)
        except Exception as error:  # its reader raises many unrelated types
            raise InputError(f"unified-planning cannot read this task: {str(error)[:500]}") from None
        if missing := sorted(task.kind.features - engine.supported_kind().features):
            raise InputError(f"the engine {name} does not support: {', '.join(missing).lower()}")
        if optimal and not engine.satisfies(OptimalityGuarantee.SOLVED_OPTIMALLY):
            raise InputError(f"the engine {name} does not promise cheapest plans")
        result = engine.solve(task, timeout=seconds)
    if result.status == Status.UNSOLVABLE_PROVEN:
        return PlanResult(None, reason=f"the engine {name} proved it")
    if result.plan is None:
        gave_up = result.status in (Status.TIMEOUT, Status.MEMOUT, Status.UNSOLVABLE_INCOMPLETELY)
        outcome = result.status.name.lower().replace("_", " ")
        raise (LimitError if gave_up else InputError)(f"the engine {name} ended without an answer: {outcome}")
    return _result(result.plan, names)


def _engine(name: str) -> Any:
    environment = get_environment()
    environment.credits_stream = None
    register(environment)
    factory = environment.factory
    planners = [
        known for known in factory.engines if "[" not in known and factory.engine(known).is_oneshot_planner()
    ]
    if name not in factory.engines or not factory.engine(name).is_oneshot_planner():
        raise InputError(f"no unified-planning engine {name} is installed; there are: {', '.join(planners)}")
    return factory.OneshotPlanner(name=name)


def _result(plan: Any, names: Mapping[str, str]) -> PlanResult:
    """The cost here is the number of steps, or the length in time of a temporal plan."""

    def step(instance: Any) -> Step:
        name, *args = (
            names.get(word, word) for word in map(str, (instance.action.name, *instance.actual_parameters))
        )
        return Atom(name, tuple(args))

    if plan.kind != PlanKind.TIME_TRIGGERED_PLAN:
        return PlanResult(tuple(map(step, plan.actions)), len(plan.actions))
    schedule = tuple((float(start), float(duration or 0)) for start, _, duration in plan.timed_actions)
    steps = tuple(step(instance) for _, instance, _ in plan.timed_actions)
    return PlanResult(steps, max(map(sum, schedule), default=0), schedule=schedule)
