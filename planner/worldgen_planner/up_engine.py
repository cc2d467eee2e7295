"""Our planner as engines of unified-planning.

from worldgen_planner.up_engine import register

register()
with OneshotPlanner(name="worldgen") as planner:  # or "worldgen-opt", for cheapest plans
    result = planner.solve(problem)
with AnytimePlanner(name="worldgen-anytime") as planner:
    results = list(planner.get_solutions(problem, timeout=10))
"""

import warnings
from collections.abc import Iterator
from typing import Any

from unified_planning.engines import (
    AnytimeGuarantee,
    Engine,
    LogLevel,
    LogMessage,
    OptimalityGuarantee,
    PlanGenerationResult,
)
from unified_planning.engines import PlanGenerationResultStatus as Status
from unified_planning.engines.mixins import AnytimePlannerMixin, OneshotPlannerMixin
from unified_planning.environment import get_environment
from unified_planning.io import PDDLWriter
from unified_planning.model import ProblemKind
from unified_planning.model.problem_kind_versioning import LATEST_PROBLEM_KIND_VERSION
from unified_planning.plans import ActionInstance, SequentialPlan

from worldgen_planner.diagnostics import LimitExceeded, PddlError
from worldgen_planner.limits import Limits
from worldgen_planner.model import Domain, Problem
from worldgen_planner.reading.domain import parse_domain
from worldgen_planner.reading.problem import parse_problem
from worldgen_planner.solver import Solution, improve, solve

_FEATURES = (
    *("ACTION_BASED", "FLAT_TYPING", "HIERARCHICAL_TYPING", "CONDITIONAL_EFFECTS", "FORALL_EFFECTS"),
    *("NEGATIVE_CONDITIONS", "DISJUNCTIVE_CONDITIONS", "EQUALITIES"),
    *("EXISTENTIAL_CONDITIONS", "UNIVERSAL_CONDITIONS"),
    *("ACTIONS_COST", "PLAN_LENGTH", "STATIC_FLUENTS_IN_ACTIONS_COST", "UNDEFINED_INITIAL_NUMERIC"),
    *("INT_NUMBERS_IN_ACTIONS_COST", "REAL_NUMBERS_IN_ACTIONS_COST"),
    *("SIMPLE_NUMERIC_PLANNING", "GENERAL_NUMERIC_PLANNING", "INT_FLUENTS", "REAL_FLUENTS"),
    *("INCREASE_EFFECTS", "DECREASE_EFFECTS", "FINAL_VALUE", "FLUENTS_IN_ACTIONS_COST"),
    *("STATIC_FLUENTS_IN_NUMERIC_ASSIGNMENTS", "FLUENTS_IN_NUMERIC_ASSIGNMENTS"),
)


def register(environment: Any = None) -> None:
    """Adds our three engines to a unified-planning environment, by default the global one."""
    factory = get_environment(environment).factory
    for engine in (WorldgenEngine, OptimalWorldgenEngine, AnytimeWorldgenEngine):
        if engine.NAME not in factory.engines:
            factory.add_engine(engine.NAME, __name__, engine.__name__)


class WorldgenEngine(Engine, OneshotPlannerMixin):  # type: ignore[misc]
    NAME = "worldgen"
    OPTIMAL = False

    def __init__(self) -> None:
        Engine.__init__(self)
        OneshotPlannerMixin.__init__(self)

    @property
    def name(self) -> str:
        return self.NAME

    @staticmethod
    def supported_kind() -> Any:
        return ProblemKind(_FEATURES, version=LATEST_PROBLEM_KIND_VERSION)

    @classmethod
    def supports(cls, problem_kind: Any) -> bool:
        return bool(problem_kind <= cls.supported_kind())

    @classmethod
    def satisfies(cls, optimality_guarantee: Any) -> bool:
        return cls.OPTIMAL or optimality_guarantee == OptimalityGuarantee.SATISFICING

    def _solve(
        self, problem: Any, heuristic: Any = None, timeout: Any = None, output_stream: Any = None
    ) -> Any:
        _warn_of_unused(heuristic=heuristic, output_stream=output_stream)
        if _has_false_goal(problem):
            return self._no_plan(Status.UNSOLVABLE_PROVEN, "the goal is false")
        writer = PDDLWriter(problem)
        try:
            solution = solve(*_task(writer), optimal=self.OPTIMAL, limits=Limits(timeout))
        except (PddlError, LimitExceeded) as error:
            return self._failure(error)
        return self._result(
            writer, solution, Status.SOLVED_OPTIMALLY if self.OPTIMAL else Status.SOLVED_SATISFICING
        )

    def _result(self, writer: Any, solution: Solution, status: Any) -> Any:
        if solution.plan is None:
            return self._no_plan(Status.UNSOLVABLE_PROVEN, solution.reason)
        named = writer.get_item_named
        steps = [ActionInstance(named(name), [named(arg) for arg in args]) for name, args in solution.plan]
        return PlanGenerationResult(status, SequentialPlan(steps, writer.problem.environment), self.name)

    def _failure(self, error: PddlError | LimitExceeded) -> Any:
        if isinstance(error, PddlError):
            return self._no_plan(Status.UNSUPPORTED_PROBLEM, str(error))
        return self._no_plan(Status.TIMEOUT if error.limit == "time" else Status.MEMOUT, str(error))

    def _no_plan(self, status: Any, reason: str) -> Any:
        return PlanGenerationResult(status, None, self.name, log_messages=[LogMessage(LogLevel.INFO, reason)])


class OptimalWorldgenEngine(WorldgenEngine):
    NAME = "worldgen-opt"
    OPTIMAL = True


class AnytimeWorldgenEngine(WorldgenEngine, AnytimePlannerMixin):  # type: ignore[misc]
    NAME = "worldgen-anytime"

    def __init__(self) -> None:
        WorldgenEngine.__init__(self)
        AnytimePlannerMixin.__init__(self)

    @staticmethod
    def is_oneshot_planner() -> bool:
        return False

    @staticmethod
    def ensures(anytime_guarantee: Any) -> bool:
        return bool(anytime_guarantee == AnytimeGuarantee.INCREASING_QUALITY)

    def _get_solutions(self, problem: Any, timeout: Any = None, output_stream: Any = None) -> Iterator[Any]:
        """Yields each plan as an intermediate result, and then the best again with what is known of it."""
        _warn_of_unused(output_stream=output_stream)
        if _has_false_goal(problem):
            yield self._no_plan(Status.UNSOLVABLE_PROVEN, "the goal is false")
            return
        writer, best, status = PDDLWriter(problem), None, Status.SOLVED_OPTIMALLY
        try:
            for best in improve(*_task(writer), limits=Limits(timeout)):
                if best.plan is not None:
                    yield self._result(writer, best, Status.INTERMEDIATE)
        except (PddlError, LimitExceeded) as error:
            status = Status.SOLVED_SATISFICING
            if best is None:
                yield self._failure(error)
        if best is not None:
            yield self._result(writer, best, status)


def _warn_of_unused(**arguments: object) -> None:
    for name, value in arguments.items():
        if value is not None:
            warnings.warn(f"worldgen does not use the {name} that it is given", stacklevel=4)


def _has_false_goal(problem: Any) -> bool:
    """unified-planning cannot write one as PDDL."""
    return any(goal.simplify().is_false() for goal in problem.goals)


def _task(writer: Any) -> tuple[Domain, Problem]:
    domain = parse_domain(writer.get_domain()).value
    return domain, parse_problem(writer.get_problem(), domain).value
