"""Solving a PDDL problem, and checking a plan."""

import time
from collections.abc import Callable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any

import worldgen_planner
from worldgen.api.plan_result import PlanResult
from worldgen.api.task_files import Location, domain_file, load_task
from worldgen.errors import InputError, planner_errors
from worldgen.findings import from_diagnostics
from worldgen_planner import LimitExceeded, Limits, Solution, Validation

if TYPE_CHECKING:
    from worldgen.llm import ModelSettings

WARNINGS_SHOWN = 10


@planner_errors()
def plan(
    domain: Location,
    problem: Location,
    *,
    optimal: bool = False,
    time_limit: float | None = None,
    memory_limit: float = Limits().megabytes,
    engine: str | None = None,
    improve: bool = False,
    on_plan: Callable[[PlanResult], object] | None = None,
) -> PlanResult:
    """Solves a problem file in a domain file or a world.

    `optimal` asks for a cheapest plan. The limits are in seconds and megabytes, and raise LimitError.
    `engine` names an installed unified-planning engine to use in place of ours.
    `improve` goes on to better plans, until a proof, a limit or Ctrl-C. `on_plan` is called with each.
    """
    if not (memory_limit > 0 and (time_limit is None or time_limit > 0)):
        raise InputError("the limits on time and memory must be above 0")
    if improve and (optimal or engine is not None):
        raise InputError("--improve is a search of its own, so it goes with neither --optimal nor --engine")
    if engine is not None:
        from worldgen.api.other_engines import plan_with

        return plan_with(engine, domain_file(domain), problem, optimal, time_limit)
    began = time.process_time()
    task, warnings = load_task(domain, problem)
    reading_seconds = time.process_time() - began
    limits, has_metric = (
        Limits(time_limit, int(min(memory_limit, 1e9))),
        task[1].minimize_cost or bool(task[1].metric),
    )

    def as_result(solution: Solution) -> PlanResult:
        statistics = {"reading_seconds": reading_seconds, **solution.statistics._asdict()}
        return PlanResult(*solution[:3], warnings, statistics=statistics, has_metric=has_metric)

    if improve:
        return _best(map(as_result, worldgen_planner.improve(*task, limits=limits)), on_plan)
    return as_result(worldgen_planner.solve(*task, optimal=optimal, limits=limits))


def _best(results: Iterator[PlanResult], on_plan: Callable[[PlanResult], object] | None) -> PlanResult:
    first = best = next(results)
    if best.steps is None:
        return best
    try:
        for best in chain([first], results):
            if on_plan:
                on_plan(best)
    except LimitExceeded as error:
        return best._replace(ended_by="overflow" if error.limit == "size" else error.limit)
    except KeyboardInterrupt:
        return best._replace(ended_by="interrupt")
    return best._replace(ended_by="proof")


def plan_task(
    world: Location,
    task: str,
    *,
    model: "ModelSettings | str | None" = None,
    out: Location | None = None,
    **options: Any,
) -> tuple[str, PlanResult]:
    """Has a model write the problem for a task in words. Gives its text, and what `plan` makes of it.

    The problem is also saved as the new file `out`, if that is given. The `options` are those of `plan`.
    """
    from pathlib import Path
    from tempfile import TemporaryDirectory

    from worldgen.api.generate import problem_from_words
    from worldgen.files import require_no_file, write_new

    if out:
        require_no_file(out)
    text = problem_from_words(world, task, model=model)
    with TemporaryDirectory() as folder:
        write_new(problem := Path(out or Path(folder, "task.pddl")), text)
        return text, plan(world, problem, **options)


@planner_errors()
def validate(domain: Location, problem: Location, plan: Location) -> Validation:
    """Runs a plan file, and says what it costs or where it fails."""
    import logging

    (rules, task), warnings = load_task(domain, problem)
    steps = worldgen_planner.read_plan(plan, rules, objects={**rules.constants, **task.objects})
    for warning in (*from_diagnostics(steps.diagnostics, strict=False), *warnings)[:WARNINGS_SHOWN]:
        logging.getLogger(__name__).warning("%s", warning)
    return worldgen_planner.validate(rules, task, steps.value)
