"""The policy of a training episode: it stays alive, experiments, and else plays for the aims."""

from collections import Counter
from collections.abc import Iterator

from worldgen.agent.embodied.agenda import Intention
from worldgen.agent.embodied.lookahead import EmbodiedLookahead
from worldgen.agent.embodied.needs import most_pressing
from worldgen.agent.lookahead import Stuck
from worldgen.agent.loop import Situation
from worldgen.align.embodied.learner import EmbodiedLearner
from worldgen.align.embodied.questions import LEVELS, WEIGHTY, Questions
from worldgen.align.embodied.trials import Trial
from worldgen.envs.rulebook import LIKELY
from worldgen.runs.events import Decision
from worldgen_planner import Atom
from worldgen_planner.model import FALSE, Comparison, Formula, all_of, conjuncts

_STEPS_AN_ACTION = 80  # that experiments on one action may take in an episode
_DULL_STEPS = 200  # without a new rule or a new achievement, after which a fresh episode teaches more


class EmbodiedExplorer:
    """Serves one episode. Call `catch_up` after its last answer."""

    def __init__(self, learner: EmbodiedLearner, game: str) -> None:
        self.steps = self.surprises = 0
        self.lookahead: EmbodiedLookahead
        self._learner, self._game = learner, game
        self._spent: Counter[str] = Counter()
        self._questions: dict[str, Questions] = {}
        self._experiment: Intention | None = None
        self._last_news = 0

    def choose(self, situation: Situation) -> Decision:
        assert isinstance(situation.lookahead, EmbodiedLookahead)
        lookahead = self.lookahead = situation.lookahead
        lookahead.choose = self._intend
        self.catch_up()
        if self.steps - self._last_news > _DULL_STEPS:
            raise Stuck(f"{_DULL_STEPS} steps taught nothing new")
        plan = lookahead.plan()
        if plan[1:] and lookahead.intention is self._experiment:
            self._spent[plan[1]] += 1
        return Decision(observation=situation.observation, command=plan[0], plan=plan)

    def catch_up(self) -> None:
        """Learns from the answer to the last command, and hands the new rules to the agent."""
        learner, lookahead = self._learner, self.lookahead
        answer, lookahead.answer = lookahead.answer, None
        if answer is None:
            return
        self.steps += 1
        old = learner.rules
        for attempt in answer.after.attempts:
            self.surprises += learner.add(Trial(attempt, f"{self._game}, step {self.steps}"))
            self._questions.pop(attempt.action, None)
        if learner.rules is not old:
            lookahead.adopt(learner.rules)
        if learner.rules.domain is not old.domain or answer.before.aims != answer.after.aims:
            self._last_news = self.steps

    def _intend(self) -> Intention | None:
        agenda = self.lookahead.agenda
        agenda.survey(list(self._preparations()))
        if need := most_pressing(agenda, self.lookahead.rulebook):
            return need
        experiments = sorted(self._experiments(), key=lambda pair: pair[0].steps)
        self._experiment = next((one for one, worth in experiments if one.steps <= worth), None)
        if self._experiment:
            return self._experiment
        # A weighty question is worth a long search too, if the aims are further off still.
        progress = agenda.progress()
        self._experiment = next((one for one, worth in experiments if worth >= WEIGHTY), None)
        return min(filter(None, [progress, self._experiment]), key=agenda.price, default=None)

    def _experiments(self) -> Iterator[tuple[Intention, float]]:
        """Yields the tries that could teach something, each with the steps that it is worth."""
        agenda, rulebook = self.lookahead.agenda, self.lookahead.rulebook
        for name in self._open_actions():
            target = self.lookahead.skills.target(name)
            if name in rulebook.barred or (target and target not in agenda.reach):
                continue
            for stations in [None] if target else self._stations_to_try(name):
                if worth := self._about(name).worth(rulebook.scene.values, stations or frozenset()):
                    steps = 1 + agenda.reach[min(stations)].steps if stations else agenda.steps_to(name)
                    yield Intention(Atom("tried", (name,)), (name,), steps, stations), worth
            if target is None:
                for fact, worth in self._about(name).other_places(rulebook.scene.values, agenda.reach):
                    steps = 1 + agenda.reach[fact].steps
                    yield Intention(Atom("tried", (name,)), (name,), steps, frozenset({fact})), worth

    def _stations_to_try(self, name: str) -> list[frozenset[Atom] | None]:
        """Returns all the stations at hand, and then each alone; None for an action that needs none."""
        stations, rule = self._learner.stations(), self.lookahead.rulebook.rules.get(name)
        at_hand = frozenset(stations & self.lookahead.agenda.reach.keys())
        if rule is None:
            return [at_hand]
        if not any(choices <= stations for choices in rule.position):
            return [None]
        return (
            list(dict.fromkeys([at_hand, *(frozenset({one}) for one in sorted(at_hand))])) if at_hand else []
        )

    def _preparations(self) -> Iterator[Formula]:
        """Yields goals that allow new tries of a lost recipe: more of everything, and every station."""
        rulebook = self.lookahead.rulebook
        lost = [
            name
            for name in self._open_actions()
            if self._about(name).is_unknown_recipe
            and (name not in rulebook.rules or FALSE in conjuncts(rulebook.rules[name].condition))
        ]
        if not lost:
            return
        free = (rule for rule in rulebook.rules.values() if not rule.costs(rulebook.body))
        plentiful = {term for rule in free for term in rule.changes if rule.expected(term) >= LIKELY}
        for term in sorted(plentiful - {*rulebook.body.vitals}):
            yield from (Comparison(">=", term, level) for level in LEVELS)
        stations = self._learner.stations()
        if stations and any(self._about(name).worth(rulebook.scene.values, stations) for name in lost):
            yield all_of(*sorted(stations))

    def _open_actions(self) -> Iterator[str]:
        for name in self._learner.trials:
            if name not in self._learner.body.events and self._spent[name] < _STEPS_AN_ACTION:
                yield name

    def _about(self, name: str) -> Questions:
        if name not in self._questions:
            has_target = self.lookahead.skills.target(name) is not None
            self._questions[name] = Questions(self._learner, name, has_target=has_target)
        return self._questions[name]
