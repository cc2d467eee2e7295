"""The policy of a training episode: it stays alive, experiments, and else plays for the aims."""

from collections import Counter
from collections.abc import Iterator

from worldgen.agent.embodied.agenda import Intention
from worldgen.agent.embodied.lookahead import EmbodiedLookahead
from worldgen.agent.lookahead import Stuck
from worldgen.agent.loop import Situation
from worldgen.align.embodied.learner import EmbodiedLearner
from worldgen.align.embodied.questions import LEVELS, Questions
from worldgen.align.embodied.trials import Trial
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
        if need := agenda.need():
            return need
        self._experiment = min(self._experiments(), key=lambda option: option.steps, default=None)
        return self._experiment or agenda.progress()

    def _experiments(self) -> Iterator[Intention]:
        agenda, rulebook, skills = self.lookahead.agenda, self.lookahead.rulebook, self.lookahead.skills
        stations = frozenset(self._learner.stations() & agenda.reach.keys())
        for name in self._open_actions():
            target, rule = skills.target(name), rulebook.rules.get(name)
            if name in rulebook.barred or (target and target not in agenda.reach):
                continue
            needs_station = rule is None or any(choices <= self._learner.stations() for choices in rule.position)
            also = stations if target is None and needs_station else frozenset()
            if rule and target is None and needs_station and not also:
                continue
            if worth := self._about(name).worth(rulebook.scene.values, also):
                steps = 1 + agenda.reach[min(also)].steps if also else agenda.steps_to(name)
                is_seen = target is None or agenda.reach[target].is_seen
                if is_seen and steps <= worth:
                    yield Intention(Atom("tried", (name,)), (name,), steps, also)

    def _preparations(self) -> Iterator[Formula]:
        """Yields goals that make new tries of a lost recipe possible: more of everything, and every station."""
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
        for term in sorted({term for rule in free for term in rule.changes} - {*rulebook.body.vitals}):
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
