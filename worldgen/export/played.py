"""A logged episode, with what the agent knew at each step."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from worldgen.export.example import Example, Exchange
from worldgen.runs.events import Decision, Episode

STAND_IN = re.compile(r"\bunseen[ -]([^\W\d]+)[ -]\d+")  # a thing that a plan only expects to find


@dataclass
class Played:
    episode: Episode
    system: str  # the `llm` policy's prompt
    can_win: bool = True

    def example(self, turns: Sequence[Exchange], *, system: str = "", rejected: str | None = None) -> Example:
        models = frozenset(call.model for step in self.episode.steps for call in step.calls)
        return Example(
            self.episode.group or self.episode.game, system or self.system, turns, models, rejected
        )

    def with_facts(self) -> Iterator[tuple[Decision, frozenset[str]]]:
        """Yields each step with the facts and numbers known before it. The log holds only their changes."""
        facts = frozenset[str]()
        for step in self.episode.steps:
            facts = changed(facts, {**step.belief.get("facts", {}), **step.belief.get("values", {})})
            yield step, facts

    def is_mistake(self, at: int) -> bool:
        """Says whether the step was refused, or left the plan and neither shortened it nor searched."""
        step, later = self.episode.steps[at], self.episode.steps[at + 1 : at + 2]
        if step.refused:
            return True
        if step.plan[:1] in ([], [step.command]):
            return False
        if not self.can_win:
            return True  # with no goal to come nearer to, only the planner's own choice is known to be sound
        if not later:
            return not self.episode.won
        return not (0 < len(later[0].plan) < len(step.plan) or _searched(step, later[0]))


def changed(facts: frozenset[str], changes: dict[str, bool]) -> frozenset[str]:
    return facts.difference(changes).union(fact for fact, is_true in changes.items() if is_true)


def _searched(step: Decision, following: Decision) -> bool:
    """Says whether the plan rested on a guess, and the step showed something new."""
    was_guessing = any(map(STAND_IN.search, step.plan))
    shown = following.belief.get("facts", {}).keys() - (step.effects or {}).keys()
    return was_guessing and bool(shown or "unexplored" in following.belief)
