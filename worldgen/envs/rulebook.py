"""A world's rules in the form that skills ask about: what an action needs, and what it tends to do."""

from collections.abc import Mapping
from typing import NamedTuple

from worldgen.envs.adapter import Body, Scene, state_of
from worldgen.errors import InputError
from worldgen.world import Knowledge
from worldgen_planner import Atom, Domain, Interpreter, Problem
from worldgen_planner.model import TRUE, Action, Effect, Formula, Junction, Number, Update, all_of, conjuncts
from worldgen_planner.numeric import terms_read
from worldgen_planner.writer import write_effect

LIKELY = 0.3  # an outcome with less chance is not counted on while there is another way

_SIGNS = {"increase": 1, "decrease": -1}


class Rule(NamedTuple):
    """An action without parameters. Only the planner reads its conditional effects and computed amounts."""

    position: tuple[frozenset[Atom], ...]  # one fact of each set must hold
    condition: Formula  # the rest of the precondition
    adds: Mapping[Atom, float]  # each fact with its chance
    changes: Mapping[Atom, tuple[Number, float]]  # each number's change, with its chance

    def expected(self, term: Atom) -> float:
        amount, chance = self.changes.get(term, (0, 0))
        return amount * chance

    def costs(self, body: Body) -> dict[Atom, Number]:
        """Returns the amounts that it uses up, other than vital signs."""
        changes = self.changes.items()
        return {term: -amount for term, (amount, _) in changes if amount < 0 and term not in body.vitals}


class Rulebook:
    """The rules, the present scene, and the actions that this episode has given cause to avoid."""

    def __init__(self, domain: Domain, knowledge: Knowledge, body: Body, scene: Scene) -> None:
        self.body, self.scene = body, scene
        self.barred: dict[str, int] = {}  # each with the step at which it may be tried again
        self.adopt(domain, knowledge)

    def adopt(self, domain: Domain, knowledge: Knowledge) -> None:
        """Goes by these rules from now on. An action with no effect counts as one that never works."""
        self.domain, self.knowledge = domain, knowledge
        self.rules = {
            name: read_rule(action, knowledge.chances.get(name, {}), self.body)
            for name, action in domain.actions.items()
            if action.effects or action.updates
        }
        for name, rule in self.rules.items():
            if unknown := rule.changes.keys() - self.scene.values.keys():
                raise InputError(f"the world's {name} changes {min(unknown)}, which the game never shows")
        self._interpreter = Interpreter(domain, Problem("scene", domain.name, {}, frozenset(), TRUE))
        self._terms = {name: list(terms_read(rule.condition)) for name, rule in self.rules.items()}
        self._verdicts: dict[object, bool] = {}

    def allows(self, action: str) -> bool:
        """Says whether the action would work now, if the agent stood in the right place."""
        if action not in self.rules or action in self.barred:
            return False
        key = action, self.scene.facts, *(self.scene.values.get(term) for term in self._terms[action])
        if key not in self._verdicts:
            self._verdicts[key] = self._interpreter.holds(self.rules[action].condition, state_of(self.scene))
        return self._verdicts[key]

    def harm(self, action: str) -> Number:
        """Returns the life that the action takes when it goes badly."""
        rule = self.rules.get(action)
        return max(0, -rule.changes.get(self.body.life, (0, 0))[0]) if rule else 0


def read_rule(action: Action, chances: Mapping[str, float], body: Body) -> Rule:
    position, rest = [], []
    for part in conjuncts(action.precondition):
        if facts := positional_choices(part, body):
            position.append(facts)
        else:
            rest.append(part)
    adds, changes = {}, {}
    for effect in action.effects:
        if effect.value and is_plain(effect):
            adds[effect.atom] = chances.get(write_effect(effect), 1)
    for update in action.updates:
        if amount := constant_change(update):
            changes[update.target] = amount, chances.get(write_effect(update), 1)
    return Rule(tuple(position), all_of(*rest), adds, changes)


def positional_choices(condition: Formula, body: Body) -> frozenset[Atom]:
    """Returns the facts of a condition that is a positional fact, or a choice of them; and else none."""
    parts = condition.parts if isinstance(condition, Junction) and condition.op == "or" else (condition,)
    facts = [part for part in parts if isinstance(part, Atom) and part.name in body.positional]
    return frozenset(facts if len(facts) == len(parts) else ())


def effects_of(action: Action) -> list[Effect | Update]:
    return [*action.effects, *action.updates]


def is_plain(effect: Effect | Update) -> bool:
    return effect.condition == TRUE and not effect.variables


def constant_change(update: Update) -> Number:
    """Returns what the update adds to its number, or 0 if that depends on the state."""
    if is_plain(update) and isinstance(update.amount, Number):
        return _SIGNS.get(update.op, 0) * update.amount
    return 0
