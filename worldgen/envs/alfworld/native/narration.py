"""Expands a template against the facts of the moment."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from worldgen.envs.alfworld.native.entities import Entity
from worldgen.envs.alfworld.native.facts import Facts, TypedPredicate
from worldgen.envs.alfworld.native.grammar import Rule
from worldgen.envs.alfworld.native.templates import GrammarError, Placeholder, Slot, Symbol, Template

MAX_WORK = 2_000_000  # characters written and facts looked at, for one text

# What queries see of the variables in scope, and what expressions see.
NarrationScope: TypeAlias = tuple[dict[Placeholder, str], dict[str, Entity]]
JoinOrder: TypeAlias = Sequence[
    tuple[tuple[Placeholder, ...], Sequence[TypedPredicate]]
]  # a step for each pattern


class Narration:
    """The making of one text."""

    def __init__(
        self,
        rules: Mapping[str, list[Rule]],
        search_for: Callable[[str], JoinOrder],
        entities: Mapping[str, Entity],
        facts: Facts,
    ) -> None:
        self._rules = rules
        self._search_for = search_for
        self._entities = entities
        self._facts = facts
        self._work = 0

    def text(self, template: Template, scope: NarrationScope) -> str:
        try:
            return self._expand(template, scope)
        except RecursionError:
            raise GrammarError("its symbols expand into one another without end") from None

    def _expand(self, template: Template, scope: NarrationScope) -> str:
        text = ""
        for part in template:
            if isinstance(part, str):
                text += part
            elif isinstance(part, Symbol):
                text += self._symbol(part.name, scope)
            elif part.query:
                text += self._repeated(part, scope)
            else:
                text += self._content(part, scope)
        return text

    def _symbol(self, name: str, scope: NarrationScope) -> str:
        for condition, template in self._rules.get(name, ()):
            if not condition or self._answers(condition, scope):  # a condition binds nothing for its rule
                text = self._expand(template, scope)
                self._spend(len(text))
                return text
        raise GrammarError(f"no rule {'applies to' if name in self._rules else 'defines'} #{name}#")

    def _content(self, slot: Slot, scope: NarrationScope) -> str:
        if isinstance(slot.content, Symbol):
            return self._symbol(slot.content.name, scope)
        try:
            text = str(slot.content(scope[1]))
        except KeyError as error:
            raise GrammarError(f"a template reads the variable {error}, which nothing binds") from None
        self._spend(len(text))
        return text

    def _repeated(self, slot: Slot, scope: NarrationScope) -> str:
        items = [self._content(slot, answer) for answer in self._answers(slot.query, scope)]
        if not slot.listed or len(items) == 1:
            return "".join(items)
        if not items:
            return self._symbol("list_empty", scope)
        separator = self._symbol("list_separator", scope) if len(items) > 2 else ""
        self._spend(len(separator) * len(items))
        return separator.join(items[:-1]) + self._symbol("list_last_separator", scope) + items[-1]

    def _answers(self, query: str, scope: NarrationScope) -> list[NarrationScope]:
        scopes = [scope]
        for placeholders, signatures in self._search_for(query):
            rows = [row for signature in signatures for row in self._facts.get(signature, ())]
            self._spend(len(rows) * len(scopes))
            scopes = [wider for each in scopes for wider in self._matches(placeholders, rows, each)]
        return scopes

    def _matches(
        self, placeholders: tuple[Placeholder, ...], rows: list[tuple[str, ...]], scope: NarrationScope
    ) -> list[NarrationScope]:
        """No two placeholders stand for one object, the action's parameters among them."""
        free = []
        for index, placeholder in enumerate(placeholders):
            if (known := scope[0].get(placeholder)) is None:
                free.append((index, placeholder))
            else:
                rows = [row for row in rows if row[index] == known]
        found = []
        for row in rows:
            bound, variables = scope[0].copy(), scope[1].copy()
            for index, placeholder in free:
                name = row[index]
                if placeholder not in bound and name not in bound.values():
                    bound[placeholder], variables[placeholder[0]] = name, self._entities[name]
                elif bound.get(placeholder) != name:
                    break
            else:
                found.append((bound, variables))
        return found

    def _spend(self, work: int) -> None:
        self._work += work + 1
        if self._work > MAX_WORK:
            raise GrammarError(f"one text takes more than the limit of {MAX_WORK:,} characters and facts")
