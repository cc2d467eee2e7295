"""One planning problem made from the belief, in which the unseen things can be put anywhere."""

import math
import random
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeAlias

from worldgen.agent.belief import Belief
from worldgen.agent.priors import chances
from worldgen_planner import Atom, Domain, LimitExceeded, Limits, Planner, Problem, State, Step

LIMITS = Limits(seconds=30)
_LEAST_SECONDS = 0.05

_MOST_STEPS_SAVED = 2  # by finding a thing in a place that the plan visits anyway

Placement: TypeAlias = Mapping[str, str]  # of each stand-in


class Plan(NamedTuple):
    """A plan, and what it takes to be so."""

    steps: tuple[Step, ...]
    state: State
    placement: Placement
    planner: Planner


class Determinization:
    def __init__(
        self,
        belief: Belief,
        focus: set[str],
        missing: Mapping[str, str],
        *,
        hopeful: bool = False,
        domain: Domain | None = None,
        reuse: "Determinization | None" = None,
    ) -> None:
        self.belief = belief
        self.domain = domain or belief.domain
        self.problem: Problem = belief.problem(focus, missing, hopeful=hopeful, bold=domain is not None)
        self._missing, self._gave_up = missing, False
        self._chances = {kind: chances(belief.knowledge, belief.scene, kind) for kind in missing.values()}
        if reuse and reuse.domain is self.domain and reuse.problem.objects == self.problem.objects:
            self.planner: Planner = reuse.planner
        else:
            anywhere = [self._placed({name: place}) for name in missing for place in belief.scene.unexplored]
            everything = self.problem._replace(init=self.problem.init.union(*anywhere))
            self.planner = Planner(self.domain, everything, LIMITS)

    def state(self, placement: Placement) -> State:
        return self.problem.init | self._placed(placement)

    def solve(self, state: State) -> tuple[Step, ...] | None:
        if not self.belief.vocabulary.shortest_plans:
            return self.planner.solve(state)
        # Here plans take milliseconds, so a long search is proving, state by state, that there is none.
        limits = Limits(seconds=max(_LEAST_SECONDS, 0.5**self.belief.searches_given_up))
        for optimal in () if self._gave_up else (True, False):
            with suppress(LimitExceeded):
                return self.planner.solve(state, optimal=optimal, limits=limits)
        self.belief.searches_given_up += not self._gave_up
        self._gave_up = True
        return None

    def likeliest(self) -> Placement:
        return {name: next(iter(self._chances[kind])) for name, kind in self._missing.items()}

    def samples(self, count: int, rng: random.Random) -> list[Placement]:
        def draw(kind: str) -> str:
            return rng.choices(list(self._chances[kind]), list(self._chances[kind].values()))[0]

        return [
            {name: draw(kind) for name, kind in self._missing.items()}
            for _ in range(count if self._missing else 1)
        ]

    def best_course(self) -> Plan | None:
        """The plan that looks first where the chance of a find is best for the steps that it takes."""
        if not self._missing:
            return self._course({})
        best: Plan | None = None
        for kind in self._chances:
            best = self._best_for(kind, best.placement if best else self.likeliest()) or best
        return best

    def _best_for(self, kind: str, others: Placement) -> Plan | None:
        names = [name for name, its_kind in self._missing.items() if its_kind == kind]
        best, lowest, its_rest = None, math.inf, 0
        for place, chance in self._distinct_places(kind).items():
            if 1 / chance + its_rest - _MOST_STEPS_SAVED > lowest:
                break
            if course := self._course({**others, **dict.fromkeys(names, place)}):
                looking = _steps_to_look(course.steps, place, names)
                rest = len(course.steps) - looking
                # What the task would take if every place were like this one.
                if (expected := looking / chance + rest) < lowest:
                    best, lowest, its_rest = course, expected, rest
        return best

    def _distinct_places(self, kind: str) -> dict[str, float]:
        """One of each set of places about which all the same is believed."""
        profiles: dict[str, set[Atom]] = {place: set() for place in self._chances[kind]}
        for atom in self.problem.init:
            for arg in atom.args:
                if arg in profiles:
                    profiles[arg].add(atom.bind({arg: ""}))
        first = {frozenset(profile): place for place, profile in reversed(profiles.items())}
        return {place: chance for place, chance in self._chances[kind].items() if place in first.values()}

    def _course(self, placement: Placement) -> Plan | None:
        state = self.state(placement)
        steps = self.solve(state)
        # Had the guess met the goal, the episode would be over.
        if steps is None or (placement and not steps):
            return None
        return Plan(steps, state, placement, self.planner)

    def _placed(self, placement: Placement) -> set[Atom]:
        hiding = self.belief.vocabulary.hiding
        return {Atom(hiding.predicate, item) for item in placement.items()} if hiding else set()


def _steps_to_look(steps: Sequence[Step], place: str, names: Sequence[str]) -> int:
    found = next((index for index, step in enumerate(steps) if set(step.args) & set(names)), len(steps))
    return max(1, sum(place in step.args for step in steps[:found]))
