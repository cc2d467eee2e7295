"""Plans for each goal, estimates each plan's steps, and chooses the one to follow."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from worldgen.agent.embodied.abstraction import Abstraction, Move
from worldgen.envs.rulebook import LIKELY, Rulebook
from worldgen.envs.skills import Reach, Skills
from worldgen_planner import Atom, State
from worldgen_planner.model import Comparison, Formula

# These are all in steps.
_NEARBY = 12  # plans make do with what is this near, if they can
_GOOD_ENOUGH = 40  # a longer plan is compared with those that go further afield
_UNKNOWN = 100  # to a positional fact that the skills do not offer
_NEXT_ONE = 2  # to a second thing of a kind, since they tend to lie together
_ERRAND = 3  # that an errand may take, and one more for each unit that is lacking

_LOYALTY = 0.6  # the share of its steps that the present goal is charged, so that the agent does not dither
_IMPATIENCE = 1 / 3  # the share of the effort on a goal that counts against it


class Intention(NamedTuple):
    goal: Formula
    plan: tuple[str, ...]  # of actions
    steps: float  # an estimate
    trial: frozenset[Atom] | None = None  # for an experiment: the positional facts to try it with


class Agenda:
    """Serves one episode. Call `survey` in each new scene before asking anything else."""

    def __init__(self, rulebook: Rulebook, skills: Skills) -> None:
        self.reach: Mapping[Atom, Reach] = {}
        self.pursued: Formula | None = None
        self.effort: Counter[Formula] = Counter()  # the steps spent on a goal since it last came nearer
        self._rulebook, self._skills = rulebook, skills
        self._abstraction = Abstraction(rulebook)
        self._goals: list[Formula] = []
        self._outlooks: list[State] = []
        self._durations: dict[str, float] = {}

    def survey(self, further_goals: Sequence[Formula] = ()) -> None:
        self._goals = [*(aim.goal for aim in self._rulebook.scene.aims), *further_goals]
        self._abstraction.prepare(self._goals)
        self.reach, self._durations = self._skills.reach(), {}
        nearby = {fact for fact, reach in self.reach.items() if reach.steps <= _NEARBY}
        seen = {fact for fact, reach in self.reach.items() if reach.is_seen}
        self._outlooks = self._abstraction.states(nearby, seen, self.reach.keys())

    def progress(self) -> Intention | None:
        """Returns the cheapest of the plans for the goals, and of the errands that they make worthwhile."""
        plans = [found for goal in self._goals if (found := self.intention(goal))]
        return min([*plans, *self._errands(plans)], key=self.price, default=None)

    def intention(self, goal: Formula) -> Intention | None:
        """Plans with as little as it can: first with what is nearby, and last with luck and the unseen."""
        if not self._abstraction.plan(goal, self._outlooks[-1]):
            return None
        found = []
        for state in self._outlooks:
            if plan := self._abstraction.plan(goal, state):
                found.append(Intention(goal, self._gathering_first(plan), self._estimate(plan)))
                if found[-1].steps <= _GOOD_ENOUGH:
                    break
        return min(found, key=lambda option: option.steps)

    def sources(self, term: Atom, goal: Formula) -> Iterator[Intention]:
        """Yields the single actions that would add to a number now, and use nothing up."""
        for action, rule in self._rulebook.rules.items():
            if rule.expected(term) >= LIKELY and self._is_free(action):
                yield Intention(goal, (action,), self.steps_to(action))

    def steps_to(self, action: str) -> float:
        return self._estimate([Move(action)])

    def charged(self, option: Intention) -> float:
        return option.steps * (_LOYALTY if option.goal == self.pursued else 1)

    def price(self, option: Intention) -> float:
        """A goal that does not yield gives way to the others in time."""
        return self.charged(option) + _IMPATIENCE * self.effort[option.goal]

    def _is_free(self, action: str) -> bool:
        rulebook, rule = self._rulebook, self._rulebook.rules[action]
        if action in rulebook.body.events or rule.costs(rulebook.body) or not rulebook.allows(action):
            return False
        return not any(choices.isdisjoint(self.reach) for choices in rule.position)

    def _gathering_first(self, plan: Sequence[Move]) -> tuple[str, ...]:
        """Begins with the nearest step that only gathers, so that nothing is set up and then left behind."""
        rulebook, actions = self._rulebook, [move.action for move in plan]
        values, body = rulebook.scene.values, rulebook.body

        def gathers(action: str) -> bool:
            gains = rulebook.rules[action].changes.keys() - body.vitals
            return (
                self._is_free(action) and bool(gains) and all(values[term] < body.capacity for term in gains)
            )

        if options := [action for action in dict.fromkeys(actions[:-1]) if gathers(action)]:
            actions.insert(0, actions.pop(actions.index(min(options, key=self.steps_to))))
        return tuple(actions)

    def _errands(self, plans: Sequence[Intention]) -> Iterator[Intention]:
        """Yields single steps that gather what the plans will use up, where it is cheap to get now."""
        rulebook = self._rulebook
        demand = defaultdict(float, self._skills.supplies())
        for action in (action for found in plans for action in found.plan):
            for term, cost in rulebook.rules[action].costs(rulebook.body).items():
                demand[term] += cost
        for term, amount in demand.items():
            wanted = min(amount, rulebook.body.capacity)
            if (lacking := wanted - rulebook.scene.values[term]) > 0:
                for errand in self.sources(term, Comparison(">=", term, wanted)):
                    if errand.steps <= _ERRAND + lacking and not rulebook.harm(errand.plan[0]):
                        yield errand

    def _estimate(self, plan: Sequence[Move]) -> float:
        total, at_hand = 0.0, set[Atom]()
        for action, tries in plan:
            if action not in self._durations:
                self._durations[action] = self._skills.duration(action)
            rule, target = self._rulebook.rules.get(action), self._skills.target(action)
            position: list[Set[Atom]] = [*(rule.position if rule else ()), *([{target}] if target else [])]
            walks = [min(self._walk(fact, at_hand) for fact in choices) for choices in position]
            total += max(walks, default=0) + tries * self._durations[action]
            at_hand.update(rule.adds if rule else (), *(choices for choices in position if len(choices) == 1))
        return total

    def _walk(self, fact: Atom, at_hand: Set[Atom]) -> float:
        steps = self.reach[fact].steps if fact in self.reach else _UNKNOWN
        return min(steps, _NEXT_ONE) if fact in at_hand else steps
