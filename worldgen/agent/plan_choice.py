"""Decides which plan to follow: one for the task, one that explores, or one that doubts the world."""

from collections.abc import Iterator, Sequence

from worldgen.agent.belief import Belief
from worldgen.agent.determinization import Determinization, Plan
from worldgen.agent.frontier import Frontier, Look
from worldgen.agent.recovery import recover, why_stuck
from worldgen.envs.adapter import Aim, Scene
from worldgen_planner import Step


class Stuck(Exception):
    """The world offers no way to the goal. Its text says why."""


class PlanChoice:
    """Keeps the present plan of one episode for as long as all goes as the plan foresaw."""

    def __init__(self, belief: Belief) -> None:
        self.frontier = Frontier(belief.scene)
        self.plan: Plan | None = None
        self.always_explores = False  # `align` sets it: stand-ins are no use while the rules are unknown
        self._belief = belief
        self._given_up: set[Aim] = set()
        self._latest: Determinization | None = None

    def aims(self) -> list[Aim]:
        """Returns the scene's aims that have not been given up."""
        return [aim for aim in self._belief.scene.aims if aim not in self._given_up]

    def advance(self, before: Scene, worked: Step | None) -> None:
        """Moves along the plan if its first step has just worked, and otherwise drops it."""
        plan, self.plan, scene = self.plan, None, self._belief.scene
        self.frontier.note(before, scene)
        if scene.aims != before.aims:
            self._given_up.intersection_update(scene.aims)
            self._belief.aim = next(iter(self.aims()), None)
        elif plan and worked and plan.steps[0] == worked and plan.steps[1:]:
            self.plan = plan._replace(steps=plan.steps[1:], state=plan.planner.apply(worked, plan.state))

    def choose(self, recovering: bool) -> Plan | Look:
        """Returns a plan with at least one step, or a look at a place. Raises Stuck."""
        if self.plan and self._still_holds(self.plan):
            return self.plan
        self.plan = None
        attempts = self._attempts_with_exploring if self._may_need_exploring() else self._attempts_aim_by_aim
        for attempt in attempts(recovering):
            if isinstance(attempt, Look):
                return attempt
            if attempt and attempt.steps:
                self.plan = attempt
                return attempt
        raise Stuck(self._why_stuck(recovering))

    def determinize(self, named: Sequence[str] = ()) -> Determinization:
        """Returns the planning problem for the present aim, with the `named` objects in it too."""
        belief = self._belief
        self._latest = Determinization(belief, belief.focus(named), belief.stand_ins(), reuse=self._latest)
        return self._latest

    def _may_need_exploring(self) -> bool:
        """Says whether a plan may be lacking only because something has not been discovered.

        That is not so where the places are known from the start and stand-ins take the unseen things' part.
        """
        belief = self._belief
        has_stand_ins = belief.vocabulary.hiding is not None and not self.always_explores
        return not has_stand_ins or self.frontier.has_grown or bool(belief.unmet_objects())

    def _attempts_with_exploring(self, recovering: bool) -> Iterator[Plan | Look | None]:
        """Tries every aim, then the frontier, and only then doubts the world."""
        for aim in self.aims():
            plan = self._search(aim)
            if plan and not plan.steps and len(self.aims()) > 1:
                self._given_up.add(aim)  # it holds and the game goes on, so it was not the task
            yield plan
        yield from self._exploring()
        for aim in self.aims() if recovering else ():
            if self._search(aim) is None and not self._belief.unmet_objects():
                yield recover(self._belief)

    def _exploring(self) -> Iterator[Plan | Look | None]:
        move = self.frontier.next_move(self._belief)
        yield self._search(move) if isinstance(move, Aim) else move
        self._belief.aim = next(iter(self.aims()), None)
        yield from map(self._search, self.frontier.novelties(self._belief))

    def _attempts_aim_by_aim(self, recovering: bool) -> Iterator[Plan | None]:
        """Does all that it can for one reading of the task before it gives that up for the next."""
        for aim in self.aims():
            plan = self._search(aim)
            yield plan or (recover(self._belief) if recovering else None)
            if not recovering or len(self.aims()) == 1:
                return
            self._given_up.add(aim)

    def _search(self, aim: Aim) -> Plan | None:
        self._belief.aim = aim
        if self._belief.unmet_objects():
            return None
        task = self.determinize()
        plan = task.best_plan()
        return task.cheapened(plan) if plan else None

    def _still_holds(self, plan: Plan) -> bool:
        is_still_a_guess = set(plan.placement.values()) <= set(self._belief.scene.unexplored)
        if not is_still_a_guess:
            return False
        task = self.determinize()
        return task.state(plan.placement) == plan.state and task.problem.values == plan.values

    def _why_stuck(self, recovering: bool) -> str:
        self._belief.aim = next(iter(self.aims()), None)
        if self._belief.aim is None:
            return "the task could not be read"
        if unmet := self._belief.unmet_objects():
            return f"the goal names {unmet[0]}, which has not been found"
        return why_stuck(self._belief) if recovering else "the world has no plan"
