"""Chooses what to do next: see to a need, gather what will be wanted, or go for the nearest aim."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from worldgen.agent.embodied.abstraction import Abstraction, Move
from worldgen.envs.rulebook import LIKELY, Rulebook
from worldgen.envs.skills import Reach, Skills
from worldgen_planner import Atom
from worldgen_planner.model import Comparison, Formula

_NEARBY = 12  # steps; plans make do with what is this near, if they can
_GOOD_ENOUGH = 40  # steps, above which a plan is compared with those that go further afield
_DIRE = 4  # a need that has fallen to this is seen to at any cost
_LOYALTY = 0.6  # the share of its steps that the present goal is charged
_PATIENCE = 3  # steps of fruitless effort that count as one more to go
_FAR = 100  # steps, for a positional fact that nothing is known of


class Intention(NamedTuple):
    goal: Formula
    plan: tuple[str, ...]  # of actions
    steps: float  # an estimate
    also: frozenset[Atom] = frozenset()  # positional facts that are to hold at the first action


class Agenda:
    """Serves one episode. Call `survey` in each new scene before asking anything else."""

    def __init__(self, rulebook: Rulebook, skills: Skills) -> None:
        self.effort: Counter[Formula] = Counter()  # the steps spent on a goal since it last came nearer
        self._rulebook, self._skills = rulebook, skills
        self.pursued: Formula | None = None
        self._goals: list[Formula] = []
        self._all_goals: dict[Formula, None] = {}  # so far, so that one that comes back needs no grounding
        self._abstraction: Abstraction | None = None

    def survey(self, further_goals: Sequence[Formula] = ()) -> None:
        rulebook, body = self._rulebook, self._rulebook.body
        goals = self._goals = [*(aim.goal for aim in rulebook.scene.aims), *further_goals]
        if not (self._abstraction and self._abstraction.serves(goals)):
            self._all_goals |= dict.fromkeys(goals)
            refills = [Comparison(">", term, level) for term in body.vitals for level in range(body.capacity)]
            self._abstraction = Abstraction(rulebook, [*self._all_goals, *refills])
        self.reach: Mapping[Atom, Reach] = self._skills.reach()
        self._durations: dict[str, float] = {}
        nearby = {fact for fact, reach in self.reach.items() if reach.steps <= _NEARBY}
        seen = {fact for fact, reach in self.reach.items() if reach.is_seen}
        outlooks = [(nearby, False), (seen, False), (seen, True), (self.reach.keys(), False), (self.reach.keys(), True)]
        states = (self._abstraction.state(facts, is_lucky=is_lucky) for facts, is_lucky in outlooks)
        self._states = list(dict.fromkeys(states))

    def need(self) -> Intention | None:
        """Returns a plan for the lowest vital sign that is worth its steps. The lower, the more it is worth."""
        body, values = self._rulebook.body, self._rulebook.scene.values
        worthwhile = []
        for term in body.vitals:
            if (level := int(values[term])) < body.capacity:
                found = self.intention(Comparison(">", term, level))
                worth = 1.6 * 2 ** (body.capacity - 1 - level)
                if found and (found.steps * self._loyalty(found) <= worth or (level <= _DIRE and term != body.life)):
                    worthwhile.append((found.steps * self._loyalty(found) / worth, found))
        return min(worthwhile, key=lambda pair: pair[0])[1] if worthwhile else None

    def progress(self) -> Intention | None:
        """Returns the cheapest of the plans for the goals, and of the errands that they make worthwhile."""
        plans = [found for goal in self._goals if (found := self.intention(goal))]
        return min([*plans, *self._errands(plans)], key=self._price, default=None)

    def _price(self, option: Intention) -> float:
        """A goal that does not yield gives way to the others, but not at every turn."""
        return option.steps * self._loyalty(option) + self.effort[option.goal] / _PATIENCE

    def _loyalty(self, option: Intention) -> float:
        return _LOYALTY if option.goal == self.pursued else 1

    def intention(self, goal: Formula) -> Intention | None:
        """Plans with as little as it can: first with what is nearby, and last with luck and the unseen."""
        assert self._abstraction
        if not self._abstraction.plan(goal, self._states[-1]):
            return None
        found = []
        for state in self._states:
            if plan := self._abstraction.plan(goal, state):
                found.append(Intention(goal, tuple(move.action for move in plan), self._estimate(plan)))
                if found[-1].steps <= _GOOD_ENOUGH:
                    break
        return min(found, key=lambda option: option.steps)

    def steps_to(self, action: str) -> float:
        """Estimates the steps to the end of one action."""
        return self._estimate([Move(action)])

    def _estimate(self, plan: Sequence[Move]) -> float:
        total, at_hand = 0.0, set[Atom]()
        for action, tries in plan:
            if action not in self._durations:
                self._durations[action] = self._skills.duration(action)
            rule, target = self._rulebook.rules.get(action), self._skills.target(action)
            position = [*(rule.position if rule else ()), *([{target}] if target else [])]
            walks = [min(self._steps_to(fact, at_hand) for fact in choices) for choices in position]
            total += max(walks, default=0) + tries * self._durations[action]
            at_hand.update(rule.adds if rule else (), *(choices for choices in position if len(choices) == 1))
        return total

    def _steps_to(self, fact: Atom, at_hand: set[Atom]) -> float:
        steps = self.reach[fact].steps if fact in self.reach else _FAR
        return min(steps, 2) if fact in at_hand else steps  # things of a kind tend to lie together

    def _errands(self, plans: Sequence[Intention]) -> Iterator[Intention]:
        """Yields single steps that gather what the plans will use up, where it is cheap to get now."""
        rulebook = self._rulebook
        demand = defaultdict(float, self._skills.supplies())
        for action in (action for found in plans for action in found.plan):
            for term, (amount, _) in rulebook.rules[action].changes.items():
                if amount < 0 and term not in rulebook.body.vitals:
                    demand[term] -= amount
        for term, amount in demand.items():
            wanted = min(amount, rulebook.body.capacity)
            if (shortage := wanted - rulebook.scene.values[term]) > 0:
                yield from self._gathering(term, wanted, most_steps=3 + shortage)

    def _gathering(self, term: Atom, wanted: float, most_steps: float) -> Iterator[Intention]:
        """Yields the actions that give some of a thing now, at no cost but steps."""
        rulebook = self._rulebook
        for action, rule in rulebook.rules.items():
            is_free = all(amount > 0 for amount, _ in rule.changes.values())
            if rule.expected(term) >= LIKELY and is_free and rulebook.allows(action):
                if (steps := self.steps_to(action)) <= most_steps:
                    yield Intention(Comparison(">=", term, wanted), (action,), steps)
