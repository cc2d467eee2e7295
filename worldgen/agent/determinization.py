"""Turns the belief into a deterministic planning task, by guessing where the unseen things are."""

import math
import random
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple, TypeAlias

from worldgen.agent.belief import Belief
from worldgen.agent.pricing import cheapest_found
from worldgen.agent.priors import chances
from worldgen_planner import Atom, Domain, LimitExceeded, Limits, Planner, Problem, State, Step
from worldgen_planner.model import Number

# Limits count the kernels' work, so that a busy machine plays the same game. A billion takes about 3 s.
LIMITS = Limits(work=10_000_000_000)
QUICK_WORK = 50_000_000
_LEAST_WORK = QUICK_WORK // 10

_MOST_STEPS_SAVED = 2  # by finding a thing in a place that the plan visits anyway

Placement: TypeAlias = Mapping[str, str]  # the place that is guessed for each stand-in


class Plan(NamedTuple):
    """The steps to a goal, with the guess and the state that they start from."""

    steps: tuple[Step, ...]
    state: State
    placement: Placement
    planner: Planner
    values: Mapping[Atom, Number] = {}  # of the numbers that no action changes


class Determinization:
    """One task over the `focus` objects and the `missing` stand-ins, which serves every placement of them.

    `domain` replaces the world's rules by weaker ones; every refused step is then barred, since those rules
    may no longer explain it. The grounding of `reuse` is kept if it fits.
    """

    def __init__(
        self,
        belief: Belief,
        focus: set[str],
        missing: Mapping[str, str],
        *,
        optimistic: bool = False,
        domain: Domain | None = None,
        reuse: "Determinization | None" = None,
    ) -> None:
        self.belief = belief
        self.domain = domain or belief.domain
        barred = belief.refusals if domain else None
        self.problem: Problem = belief.problem(focus, missing, optimistic=optimistic, barred=barred)
        self._missing, self._gave_up = missing, False
        if reuse and self._has_task_of(reuse):
            self.planner: Planner = reuse.planner
        else:
            anywhere = [self._facts({name: place}) for name in missing for place in belief.scene.unexplored]
            everything = self.problem._replace(init=self.problem.init.union(*anywhere))
            self.planner = Planner(self.domain, everything, LIMITS)

    @cached_property
    def _chances(self) -> dict[str, dict[str, float]]:
        belief = self.belief
        return {kind: chances(belief.knowledge, belief.scene, kind) for kind in self._missing.values()}

    def state(self, placement: Placement) -> State:
        return self.problem.init | self._facts(placement)

    def solve(self, state: State) -> tuple[Step, ...] | None:
        """Returns a plan from the state, a shortest one if the vocabulary asks for that and it is cheap."""
        if not self.belief.vocabulary.shortest_plans:
            return self.planner.solve(state)
        if self._gave_up:
            return None
        # Here plans are cheap to find, so a long search is proving, state by state, that there is none.
        limits = Limits(work=max(_LEAST_WORK, QUICK_WORK >> self.belief.searches_given_up))
        for optimal in (True, False):
            with suppress(LimitExceeded):
                return self.planner.solve(state, optimal=optimal, limits=limits)
        self.belief.searches_given_up += 1
        self._gave_up = True
        return None

    def likeliest(self) -> Placement:
        return {name: next(iter(self._chances[kind])) for name, kind in self._missing.items()}

    def samples(self, count: int, rng: random.Random) -> list[Placement]:
        """Draws placements from the priors. With nothing unseen there is only one."""

        def draw(kind: str) -> str:
            return rng.choices(list(self._chances[kind]), list(self._chances[kind].values()))[0]

        if not self._missing:
            return [{}]
        return [{name: draw(kind) for name, kind in self._missing.items()} for _ in range(count)]

    def best_plan(self) -> Plan | None:
        """Returns the plan that looks first where the chance of a find is best for the steps it takes."""
        if not self._missing:
            return self._plan({})
        best: Plan | None = None
        for kind in self._chances:
            best = self._best_plan_for(kind, best.placement if best else self.likeliest()) or best
        return best

    def cheapened(self, plan: Plan) -> Plan:
        """Returns the cheapest plan that is found for the same guess, where steps have costs."""
        if not self.belief.heeds_costs:
            return plan
        metric = self.belief.aim.metric if self.belief.aim else None
        return plan._replace(
            steps=cheapest_found(self.domain, self.problem._replace(init=plan.state), metric, plan.steps)
        )

    def _best_plan_for(self, kind: str, others: Placement) -> Plan | None:
        """Tries the places for one kind, likeliest first, while the other kinds stay where they are."""
        names = [name for name, its_kind in self._missing.items() if its_kind == kind]
        best, least_expected, steps_after_finding = None, math.inf, 0
        for place, chance in self._distinct_places(kind).items():
            if 1 / chance + steps_after_finding - _MOST_STEPS_SAVED > least_expected:
                break
            if plan := self._plan({**others, **dict.fromkeys(names, place)}):
                looking = _steps_to_look(plan.steps, place, names)
                rest = len(plan.steps) - looking
                expected = looking / chance + rest  # what the task would take if every place were like this
                if expected < least_expected:
                    best, least_expected, steps_after_finding = plan, expected, rest
        return best

    def _distinct_places(self, kind: str) -> dict[str, float]:
        """Returns the chances, for only one of each set of places about which all the same is believed."""
        profiles: dict[str, set[Atom]] = {place: set() for place in self._chances[kind]}
        for atom in self.problem.init:
            for arg in atom.args:
                if arg in profiles:
                    profiles[arg].add(atom.bind({arg: ""}))
        first_with: dict[frozenset[Atom], str] = {}
        for place, profile in profiles.items():
            first_with.setdefault(frozenset(profile), place)
        return {place: self._chances[kind][place] for place in first_with.values()}

    def _plan(self, placement: Placement) -> Plan | None:
        state = self.state(placement)
        steps = self.solve(state)
        # Had the guess met the goal, the episode would be over.
        if steps is None or (placement and not steps):
            return None
        return Plan(steps, state, placement, self.planner, self.problem.values)

    def _facts(self, placement: Placement) -> set[Atom]:
        hiding = self.belief.vocabulary.hiding
        return {Atom(hiding.predicate, item) for item in placement.items()} if hiding else set()

    def _has_task_of(self, other: "Determinization") -> bool:
        ours, theirs = self.problem, other.problem
        is_alike = (theirs.objects, theirs.goal, theirs.values) == (ours.objects, ours.goal, ours.values)
        return other.domain is self.domain and is_alike


def _steps_to_look(steps: Sequence[Step], place: str, names: Sequence[str]) -> int:
    """Counts the steps that name the place before the first that names one of the stand-ins."""
    found = next((index for index, step in enumerate(steps) if set(step.args) & set(names)), len(steps))
    return max(1, sum(place in step.args for step in steps[:found]))
