"""Holds every trial, and the world that fits them best. Each fit starts again from the first world."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from worldgen.agent.rules import Rules
from worldgen.align.embodied.conditions import ConditionFit
from worldgen.align.embodied.effects import Chances, fit_effects
from worldgen.align.embodied.trials import Trial, attempts_of, chance_to_show, holds
from worldgen.envs.adapter import Attempt, Body
from worldgen.envs.rulebook import Rule, read_rule
from worldgen_planner import Atom
from worldgen_planner.model import Action, Effect, Update, conjuncts
from worldgen_planner.numeric import terms_read
from worldgen_planner.writer import write_effect

_REFIT_GROWTH = 1.25  # an action is fitted again when its trials have grown by this factor, or at a surprise


class EmbodiedLearner:
    def __init__(self, first: Rules, body: Body) -> None:
        self.first, self.rules, self.body = first, first, body
        self.trials: dict[str, list[Trial]] = {name: [] for name in first.domain.actions}
        self._fitted_at: Counter[str] = Counter()
        self._neighbours: Counter[tuple[str, str]] = Counter()

    def rule(self, name: str, rules: Rules | None = None) -> Rule:
        """Returns the action's rule in `rules`, which are by default the present ones."""
        domain, knowledge = rules or self.rules
        return read_rule(domain.actions[name], knowledge.chances.get(name, {}), self.body)

    def add(self, trial: Trial) -> bool:
        """Takes in a trial, and returns whether it was a surprise."""
        name = trial.attempt.action
        self.trials[name].append(trial)
        is_surprise = bool(self.misfit(trial.attempt))
        if is_surprise or len(self.trials[name]) >= _REFIT_GROWTH * self._fitted_at[name]:
            self.fit(name)
        return is_surprise

    def misfit(self, attempt: Attempt) -> str:
        """Says how the present rule mispredicts the attempt, or nothing. Vital signs are too noisy."""
        domain, rule = self.rules.domain, self.rule(attempt.action)
        if not holds(domain.actions[attempt.action].precondition, attempt, domain):
            return "worked, though the world forbids it" if attempt.worked else ""
        if not attempt.worked:
            is_sure = chance_to_show(rule, attempt, self.body) == 1
            return "did nothing, though the world allows it" if is_sure else ""
        for fact in sorted(attempt.facts_after - attempt.facts - rule.adds.keys()):
            return f"made {fact} true"
        for term, new in attempt.values_after.items():
            old, (amount, chance) = attempt.values[term], rule.changes.get(term, (0, 1))
            is_foreseen = new == self.body.clamp(old + amount) or (chance < 1 and new == old)
            if not is_foreseen and term not in self.body.vitals:
                return f"left {term} at {new}"
        return ""

    def fit(self, name: str) -> None:
        (first, stated), (domain, knowledge), trials = self.first, self.rules, self.trials[name]
        given, chances = first.actions[name], stated.chances.get(name, {})
        self._fitted_at[name] = len(trials)

        seen = fit_effects(given, chances, attempts_of(trials, worked=True), self.body)
        seen_rule = read_rule(_with_effects(given, seen), _as_stated(seen), self.body)
        conditions = ConditionFit(first, self.body, trials, self.rule(name, self.first), seen_rule)
        precondition = conditions.fit(given.precondition, self.tools())
        if set(conjuncts(precondition)) == set(conjuncts(given.precondition)):
            precondition = given.precondition
        # A failure that the precondition allows is bad luck, and so counts toward the chances.
        allowed = [trial.attempt for trial in trials if holds(precondition, trial.attempt, first)]
        has_worked = any(attempt.worked for attempt in allowed)
        effects = fit_effects(given, chances, allowed if has_worked else [], self.body)

        action = _with_effects(given._replace(precondition=precondition), effects)
        if action != domain.actions[name]:
            domain = domain._replace(actions={**domain.actions, name: action})
        all_chances = {**knowledge.chances, name: _as_stated(effects)}
        all_chances = {action: stated for action, stated in all_chances.items() if stated}
        if domain is not self.rules.domain or all_chances != knowledge.chances:
            self.rules = Rules(domain, knowledge.model_copy(update={"chances": all_chances}))

    def see(self, neighbours: Mapping[tuple[str, str], int]) -> None:
        """Takes in an episode's counts of what lay next to what, and estimates the priors from them all."""
        self._neighbours.update(neighbours)
        totals: Counter[str] = Counter()
        for (_, beside), count in self._neighbours.items():
            totals[beside] += count
        priors: dict[str, dict[str, float]] = defaultdict(dict)
        for (kind, beside), count in sorted(self._neighbours.items()):
            if kind != beside:  # it is looked for only while none has been seen
                priors[kind][beside] = round(count / totals[beside], 4)
        update = {"priors": {**self.first.knowledge.priors, **priors}}
        self.rules = self.rules._replace(knowledge=self.rules.knowledge.model_copy(update=update))

    def stations(self) -> set[Atom]:
        """Returns the positional facts that actions set up for good, such as being near a workbench."""
        effects = [effect for action in self.rules.domain.actions.values() for effect in action.effects]
        lasting = self.body.positional - {effect.atom.name for effect in effects if not effect.value}
        return {effect.atom for effect in effects if effect.atom.name in lasting}

    def tools(self) -> set[Atom]:
        """Returns the stations, and the numbers that a rule of the first world needs and does not change."""
        found = self.stations()
        for action in self.first.domain.actions.values():
            found |= set(terms_read(action.precondition)) - {update.target for update in action.updates}
        return found


def _with_effects(action: Action, effects: Chances) -> Action:
    facts = tuple(effect for effect in effects if isinstance(effect, Effect))
    updates = tuple(effect for effect in effects if isinstance(effect, Update))
    is_same = set(effects) == {*action.effects, *action.updates}
    return action if is_same else action._replace(effects=facts, updates=updates)


def _as_stated(effects: Chances) -> dict[str, float]:
    return {write_effect(effect): chance for effect, chance in effects.items() if chance < 1}
