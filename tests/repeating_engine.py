"""A unified-planning engine that claims every feature, and takes the first action twice."""

from unified_planning.engines import Engine, PlanGenerationResult, PlanGenerationResultStatus
from unified_planning.engines.mixins import OneshotPlannerMixin
from unified_planning.model import ProblemKind
from unified_planning.model.problem_kind import all_features
from unified_planning.plans import ActionInstance, SequentialPlan


class RepeatingEngine(Engine, OneshotPlannerMixin):
    name = "twice"

    def __init__(self):
        Engine.__init__(self)
        OneshotPlannerMixin.__init__(self)

    @staticmethod
    def supported_kind():
        return ProblemKind(all_features)

    @staticmethod
    def supports(problem_kind):
        return True

    def _solve(self, problem, heuristic=None, timeout=None, output_stream=None):
        plan = SequentialPlan([ActionInstance(problem.actions[0]) for _ in range(2)])
        return PlanGenerationResult(PlanGenerationResultStatus.SOLVED_SATISFICING, plan, self.name)
