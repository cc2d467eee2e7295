"""Solving a PDDL problem, and checking a plan."""

import os
import time
from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import worldgen_planner
from worldgen.errors import InputError, planner_errors
from worldgen.findings import Finding, from_diagnostics
from worldgen_planner import Domain, LimitExceeded, Limits, Problem, Solution, Step, Validation
from worldgen_planner.model import Number
from worldgen_planner.tuples import unpacks_first
from worldgen_planner.writer import write_number

if TYPE_CHECKING:
    from worldgen.llm import ModelSettings

Location: TypeAlias = str | os.PathLike[str]  # as in worldgen.files, which is slower to import
WARNINGS_SHOWN = 10
_ENDINGS = {
    "proof": "it is proved that no plan is better",
    "time": "the time limit ended the search, so a better plan may exist",
    "interrupt": "Ctrl-C ended the search, so a better plan may exist",
    "memory": "the memory limit ended the search, so a better plan may exist",
    "overflow": "a number overflowed in the search, so a better plan may exist",
}


@unpacks_first(6)
class PlanResult(NamedTuple):
    """A plan, or the reason that there is none. As text, it is in the IPC's plan format."""

    steps: tuple[Step, ...] | None  # None when it is proved that there is no plan
    cost: Number = 0  # or the value of the metric
    reason: str = ""  # why there is no plan
    warnings: tuple[Finding, ...] = ()
    schedule: tuple[tuple[float, float], ...] = ()  # each step's start and duration, in a temporal plan
    statistics: Mapping[str, float] = {}  # sizes, and the CPU time of each phase
    has_metric: bool = False
    ended_by: str = ""  # with `improve`: "proof", "time", "interrupt", "memory" or "overflow"

    def __str__(self) -> str:
        if self.steps is None:
            return f"no plan exists: {self.reason}"
        lines = [str(step) for step in self.steps]
        for index, (start, duration) in enumerate(self.schedule):
            lines[index] = f"{start:.3f}: {lines[index]} [{duration:.3f}]"
        if self.ended_by:
            lines.append(f"; {_ENDINGS[self.ended_by]}")
        return "\n".join([*lines, f"; cost = {write_number(self.cost)}"])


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
    from worldgen.files import write_whole

    if out and Path(out).exists():
        raise InputError(f"{out} already exists; remove it or choose another name")
    text = problem_from_words(world, task, model=model)
    with TemporaryDirectory() as folder:
        write_whole(problem := Path(out or Path(folder, "task.pddl")), text)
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


def load_task(domain: Location, problem: Location) -> tuple[tuple[Domain, Problem], tuple[Finding, ...]]:
    first = worldgen_planner.read_domain(domain_file(domain))
    second = worldgen_planner.read_problem(problem, first.value)
    warnings = from_diagnostics(first.diagnostics + second.diagnostics, strict=False)
    return (first.value, second.value), tuple(warnings)


def domain_file(domain: Location) -> Location:
    """A world can stand for its domain."""
    if os.fspath(domain).lower().endswith(".py"):
        raise InputError(f"{domain} is Python, and this needs a PDDL domain")
    if not os.path.isdir(domain):
        return domain
    from pathlib import Path

    from worldgen.world import open_world

    world = open_world(Path(domain))
    world.source("pddl")  # refuses a world of another kind
    return world.domain_path
