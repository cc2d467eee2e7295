"""Holds all experience, and the world that fits it best."""

from collections.abc import Iterator, Mapping

from worldgen.align.cases import Case, Cases, Table, indices
from worldgen.align.changes import Change, Unexplained, action_changes, knowledge_changes, why_unexplained
from worldgen.align.repair import Repair, effect_errors, mispredicted, repair
from worldgen.envs.adapter import Vocabulary
from worldgen_planner import Domain
from worldgen_planner.model import literals


class Learner:
    """Each repair starts again from the first domain, so an early guess leaves no trace."""

    def __init__(self, domain: Domain, vocabulary: Vocabulary, facts: dict[str, bool] | None = None) -> None:
        self.domain = self._first = domain
        self.tables = {name: Table(domain, action, vocabulary) for name, action in domain.actions.items()}
        self._vocabulary = vocabulary
        self._stated = facts or {}
        self._seen: dict[str, bool] = {}
        self._repairs = {name: Repair(action) for name, action in domain.actions.items()}
        self.facts = dict(self._stated)
        self._share_facts()

    def see(self, facts: dict[str, bool]) -> None:
        """Takes in facts about kinds that the text has shown."""
        if not facts.items() <= self._seen.items():
            self._seen |= facts
            self._share_facts()

    def add(self, case: Case) -> bool:
        """Whether the case comes as a surprise."""
        table, action = self.tables[case.step.name], self.domain.actions[case.step.name]
        bit = table.add(case)
        allowed = not table.truth(action.precondition).false & bit
        return allowed != case.ok or bool(effect_errors(table, action, bit))

    def fit(self, name: str) -> None:
        table = self.tables[name]
        self._repairs[name] = Repair(table.action)  # what it denied last time is open again
        self._share_facts()
        self._repairs[name] = repair(table, {fact for fact, value in self._seen.items() if value})
        self._share_facts()
        actions = {name: fitted.action for name, fitted in self._repairs.items()}
        if actions != self.domain.actions:
            self.domain = self._with_kinds(self._first._replace(actions=actions))

    def unexplained(self, name: str) -> Cases:
        return mispredicted(self.tables[name], self.domain.actions[name])

    def unexercised(self) -> list[str]:
        return [name for name, table in self.tables.items() if not table.worked]

    def changes(self) -> Iterator[Change]:
        for name, table in self.tables.items():
            yield from action_changes(table, self.domain.actions[name])
        yield from knowledge_changes(self.tables, self._stated, self.facts)

    def leftovers(self, covered: Mapping[str, Cases] = {}) -> Iterator[Unexplained]:
        """`covered` holds the cases of each action that something other than the domain explains."""
        for name, table in self.tables.items():
            for index in indices(self.unexplained(name) & ~covered.get(name, 0)):
                yield why_unexplained(table, self.domain.actions[name], index)

    def _share_facts(self) -> None:
        denied = {fact: False for fitted in self._repairs.values() for fact in sorted(fitted.denied)}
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
