"""Follows the agenda by skills, and plans again when something has come of it or time has passed."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import cast

from worldgen.agent.belief import Belief
from worldgen.agent.embodied.agenda import Agenda, Intention
from worldgen.agent.embodied.needs import most_pressing
from worldgen.agent.lookahead import Answer, Lookahead
from worldgen.agent.rule_checker import RuleChecker
from worldgen.agent.rules import Rules
from worldgen.envs.adapter import Adapter, Aim, Attempt, Body, snapshot, state_of
from worldgen.envs.rulebook import Rulebook
from worldgen.envs.skills import SkilledAdapter
from worldgen_planner import Atom, Interpreter, Problem, why_refused, write_formula
from worldgen_planner.model import FALSE, TRUE, conjuncts

_PLAN_STEPS = 8  # after which a plan is made again, since the walk has shown more
_BARRED_STEPS = 100  # after surprises
_BLOCKED_STEPS = 15  # after the skills found no way
_SURPRISES = 3  # in a row, that bar an action; one may be a vital sign's drift


class EmbodiedLookahead(Lookahead):
    """Is never stuck: with nothing to do, it stays alive until the game ends."""

    advice = "choose_by_aim"

    def __init__(self, belief: Belief, adapter: Adapter, body: Body, checker: RuleChecker | None) -> None:
        super().__init__(belief, adapter, checker)
        self.rulebook = Rulebook(belief.domain, belief.knowledge, body, belief.scene)
        self._in_words = cast(SkilledAdapter, adapter).in_words
        self.skills = cast(SkilledAdapter, adapter).skills(self.rulebook)
        self.agenda = Agenda(self.rulebook, self.skills)
        self.choose: Callable[[], Intention | None] = self._choose  # `align` puts its experiments in
        self.intention: Intention | None = None
        self._steps = self._due = 0
        self._surprises: Counter[str] = Counter()
        self._commands: list[str] = []

    def observe(self, observation: str, command: str) -> Answer:
        rulebook, before = self.rulebook, self.belief.scene
        said = self._adapter.step_for(command)
        after = snapshot(self._adapter.observe(observation, command))
        self._steps, self._commands = self._steps + 1, []
        for attempt in after.attempts:
            self._judge(attempt)
        self.belief.scene = rulebook.scene = after
        rulebook.barred = {name: until for name, until in rulebook.barred.items() if until > self._steps}
        self.belief.surprises = dict.fromkeys(map(Atom, rulebook.barred))
        if after.aims != before.aims:
            self._due = 0
        self.answer = Answer(before, after, said, said if after.outcome == "done" else None, ())
        return self.answer

    def adopt(self, rules: Rules) -> None:
        """Goes by these rules from now on. They may explain what came as a surprise before."""
        if rules.domain is not self.rulebook.domain:
            self._due = 0
            self._surprises.clear()
        self.rulebook.adopt(*rules)

    def plan(self, *, recovering: bool = True) -> list[str]:
        """Returns the next command, and then the names of the actions that it is working toward."""
        if not self._commands:
            reflex = self.skills.reflex()
            self._commands = [reflex] if reflex else self._pursue()
        return self._commands

    def veto(self, command: str) -> str:
        if command not in self._adapter.commands_in(command):
            return "that is not a command"
        step, domain = self._adapter.step_for(command), self.rulebook.domain
        if (danger := self.skills.danger(command)) or step is None or command == self.plan()[0]:
            return danger
        rule = self.rulebook.rules.get(step.name)
        if rule is None or FALSE in conjuncts(rule.condition):
            return f"{step.name} never works"
        state = state_of(self.belief.scene)
        interpreter = Interpreter(domain, Problem("scene", domain.name, {}, state, TRUE))
        return self._in_words(why_refused(interpreter, step, state)) or self.objection(step)

    def steps_to_go(self, commands: Sequence[str]) -> dict[str, float | None]:
        """Estimates the steps to the next aim. Any command but the planner's is taken to waste one."""
        best, steps = self.plan()[0], round(self.intention.steps, 1) if self.intention else 1
        return {command: None if self.veto(command) else steps + (command != best) for command in commands}

    def aim(self) -> str:
        actions = self.plan()[1:]
        if not (actions and self.intention):
            return "safety"
        return self._in_words(f"{write_formula(self.intention.goal)}, by {', then '.join(actions)}")

    def task_aim(self) -> Aim | None:
        return Aim(self.intention.goal) if self.intention else None

    def _choose(self) -> Intention | None:
        self.agenda.survey()
        return most_pressing(self.agenda, self.rulebook) or self.agenda.progress()

    def _pursue(self) -> list[str]:
        for _ in self.rulebook.domain.actions:
            if self._steps >= self._due:
                self.intention, self._due = self.choose(), self._steps + _PLAN_STEPS
            if (intention := self.intention) is None:
                break
            command = self.skills.command(intention.plan, intention.trial)
            step = self._adapter.step_for(command) if command else None
            if command and not (step and self.objection(step)):
                self.agenda.pursued = intention.goal
                self.agenda.effort[intention.goal] += 1
                return [command, *intention.plan]
            self._bar(intention.plan[0], _BLOCKED_STEPS)
        return [self.skills.wait()]

    def _judge(self, attempt: Attempt) -> None:
        action, intention = attempt.action, self.intention
        if intention and action == intention.plan[0]:
            self._due = 0
            if attempt.worked:
                del self.agenda.effort[intention.goal]
        self._surprises[action] = self._surprises[action] + 1 if self._is_surprise(attempt) else 0
        if self._surprises[action] >= _SURPRISES:
            self._bar(action, _BARRED_STEPS)

    def _is_surprise(self, attempt: Attempt) -> bool:
        """Says whether something that the world was sure of has failed to happen."""
        rulebook, body = self.rulebook, self.rulebook.body
        if attempt.action in body.events or not rulebook.allows(attempt.action):
            return False
        rule = rulebook.rules[attempt.action]
        if any(choices.isdisjoint(attempt.facts) for choices in rule.position):
            return False
        for term, (amount, chance) in rule.changes.items():
            old, new = attempt.values[term], attempt.values_after.get(term)
            if chance == 1 and amount > 0 and new is not None and new <= old < body.capacity:
                return True
        sure = {fact for fact, chance in rule.adds.items() if chance == 1}
        return not sure <= attempt.facts_after or (not attempt.worked and bool(sure) and not rule.changes)

    def _bar(self, action: str, steps: int) -> None:
        self.rulebook.barred[action], self._due = self._steps + steps, 0
