"""Holds all experience, and the world that fits it best."""

from collections.abc import Iterable, Iterator, Mapping

from worldgen.align.cases import Case, Cases, Table, indices
from worldgen.align.changes import (
    Change,
    Unexplained,
    action_changes,
    knowledge_changes,
    sole_cause,
    why_unexplained,
)
from worldgen.align.pruning import pruned
from worldgen.align.repair import Repair, effect_errors, mispredicted, repair
from worldgen.align.safe import is_blank, safe_rule, with_safe_numbers
from worldgen.align.update_errors import update_errors
from worldgen.envs.adapter import Vocabulary
from worldgen_planner import Domain, write_formula
from worldgen_planner.model import Action, Formula, conjuncts, literals


class Learner:
    """Fits each action's rule to its cases.

    Each fit starts again from the first domain, so an early guess leaves no trace. An action without a rule
    starts from its safe rule instead, unless it is being learned by kind. An `Experimenter` tests every
    condition that it can, so with one a safe rule keeps only the negative conditions that have a reason.
    """

    def __init__(
        self,
        domain: Domain,
        vocabulary: Vocabulary,
        facts: dict[str, bool] | None = None,
        *,
        has_experimenter: bool = False,
    ) -> None:
        self.domain = self._first = domain
        self.tables = {name: Table(domain, action, vocabulary) for name, action in domain.actions.items()}
        self._vocabulary = vocabulary
        self._stated = facts or {}
        self._seen: dict[str, bool] = {}
        self._repairs = {name: Repair(action) for name, action in domain.actions.items()}
        self._has_experimenter = has_experimenter
        self._starts = dict(domain.actions)  # the rule from which each action's last repair started
        self._untested: dict[str, set[frozenset[Formula]]] = {name: set() for name in domain.actions}
        self.facts = dict(self._stated)
        self._share_facts()

    def see(self, facts: dict[str, bool]) -> None:
        """Takes in facts about kinds that the text has shown."""
        if not facts.items() <= self._seen.items():
            self._seen |= facts
            self._share_facts()

    def add(self, case: Case) -> bool:
        """Takes in a case, and returns whether it is a surprise: one that the present rule mispredicts."""
        name = case.step.name
        table, action = self.tables[name], self.domain.actions[name]
        bit = table.add(case)
        allowed = not table.truth(action.precondition).false & bit
        if not case.ok:
            return allowed and bool(table.refused & bit)
        return not allowed or bool(
            effect_errors(table, action, bit) or update_errors(table, action.updates, bit)
        )

    def is_stale(self, name: str) -> bool:
        """Says whether cases that were no surprise have changed the action's safe rule since its last fit."""
        table = self.tables[name]
        return self._has_experimenter and bool(table.worked) and self._start(table) != self._starts[name]

    def note_untested(self, name: str, situations: Iterable[frozenset[Formula]]) -> None:
        """Takes note of steps that could have been tried, each given by the conditions that it would test."""
        self._untested[name].update(situations)

    def fit(self, name: str) -> None:
        """Makes the action's rule in `domain` the one that fits its cases best."""
        table = self.tables[name]
        if self._awaits_success(table):
            return
        self._repairs[name] = Repair(table.action)  # the facts that it blamed last time are open again
        self._share_facts()
        self._starts[name] = self._start(table)
        seen_true = {fact for fact, value in self._seen.items() if value}
        self._repairs[name] = repair(table.starting_from(self._starts[name]), seen_true)
        table.fitted = self._repairs[name].action
        self._share_facts()
        actions = {name: fitted.action for name, fitted in self._repairs.items()}
        if actions != self.domain.actions:
            self.domain = self._with_kinds(self._first._replace(actions=actions))

    def unexplained(self, name: str) -> Cases:
        """Returns the cases that the action's present rule mispredicts."""
        return mispredicted(self.tables[name], self.domain.actions[name])

    def unexercised(self) -> list[str]:
        """Returns the actions that were never seen to work."""
        return [name for name, table in self.tables.items() if not table.worked]

    def unconfirmed(self) -> dict[str, list[str]]:
        """Returns, by action, the learned conditions that were never the only reason for a refusal."""
        found: dict[str, list[str]] = {}
        for name, table in self.tables.items():
            action, given = self.domain.actions[name], conjuncts(table.action.precondition)
            for part in conjuncts(action.precondition):
                if part not in given and not sole_cause(table, action, part):
                    found.setdefault(name, []).append(write_formula(part))
        return found

    def changes(self) -> Iterator[Change]:
        """Yields the differences from the first world, each with its evidence."""
        for name, table in self.tables.items():
            yield from action_changes(table, self.domain.actions[name])
        yield from knowledge_changes(self.tables, self._stated, self.facts)

    def leftovers(self, covered: Mapping[str, Cases] = {}) -> Iterator[Unexplained]:
        """Yields the mispredicted cases, but for those that `covered` says something else explains."""
        for name, table in self.tables.items():
            for index in indices(self.unexplained(name) & ~covered.get(name, 0)):
                yield why_unexplained(table, self.domain.actions[name], index)

    def _is_learned_safely(self, table: Table) -> bool:
        return is_blank(table.action) and (self._has_experimenter or not self._vocabulary.kind_predicate)

    def _awaits_success(self, table: Table) -> bool:
        """Says whether the rule must stay as it is for now, since any condition would explain the refusals.

        An action that stays blank has no effect, so no plan makes use of it.
        """
        return not table.worked and (self._has_experimenter or self._is_learned_safely(table))

    def _start(self, table: Table) -> Action:
        """Returns the rule from which a repair starts. A blank action that predicts its cases is right."""
        name = table.action.name
        if not self._is_learned_safely(table):
            return table.action
        if is_blank(self._starts[name]) and not mispredicted(table, table.action):
            return table.action
        safe = safe_rule(table)
        return (
            pruned(table, safe, self._untested[name])
            if self._has_experimenter
            else with_safe_numbers(table, safe)
        )

    def _share_facts(self) -> None:
        denied = {fact: False for fitted in self._repairs.values() for fact in sorted(fitted.blamed_facts)}
        self.facts = {**self._stated, **denied, **self._seen}
        for table in self.tables.values():
            table.know(self.facts)

    def _with_kinds(self, domain: Domain) -> Domain:
        """Declares the kinds that its new rules name."""
        predicate = self._vocabulary.kind_predicate
        kinds = {
            atom.args[1]: domain.predicates[predicate][1].types
            for action in domain.actions.values()
            for formula in (action.precondition, *(effect.condition for effect in action.effects))
            for atom, _ in literals(formula)
            if atom.name == predicate and atom.args[1][0] != "?"
        }
        return domain._replace(constants={**domain.constants, **kinds})
