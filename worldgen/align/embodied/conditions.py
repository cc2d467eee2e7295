"""Fits an action's precondition: it keeps what it can of the given one, and adds what failures call for."""

import math
from collections.abc import Iterator, Sequence, Set

from worldgen.align.embodied.trials import Trial, attempts_of, chance_to_show, holds
from worldgen.envs.adapter import Attempt, Body
from worldgen.envs.rulebook import Rule, positional_choices
from worldgen_planner import Atom, Domain
from worldgen_planner.model import FALSE, Comparison, Formula, Junction, all_of, conjuncts

_MARGIN = 4.5  # in log likelihood, by which a change must explain failures better than bad luck does
_FEW = 3  # successes, below which an action that was given as a matter of luck is still taken for one


class ConditionFit:
    """`given` is the action's rule in the first world, and `seen` has the effects of its successes."""

    def __init__(self, domain: Domain, body: Body, trials: Sequence[Trial], given: Rule, seen: Rule) -> None:
        self._domain, self._body, self._given = domain, body, given
        self._costs = seen.costs(body)
        self._successes = attempts_of(trials, worked=True)
        failures = attempts_of(trials, worked=False)
        self._failures = [one for one in failures if chance_to_show(seen, one, body)]

    def fit(self, precondition: Formula, tools: Set[Atom]) -> Formula:
        """`tools` are the things that some rule needs and does not use up. They are suspected first."""
        if not self._successes:
            return all_of(precondition, FALSE) if self._is_refuted(precondition) else precondition
        parts = [kept for part in conjuncts(precondition) if (kept := self._kept(part))]
        parts += [Comparison(">=", term, amount) for term, amount in self._costs.items()]
        if not (self._given.adds or self._given.changes):
            parts += self._position_from_scratch()
        parts = list(dict.fromkeys(parts))
        return all_of(*self._narrowed(parts + self._explanations(parts, tools)))

    def _is_refuted(self, precondition: Formula) -> bool:
        allowed = self._allowed(conjuncts(precondition), self._failures)
        misses = (1 - chance_to_show(self._given, one, self._body) for one in allowed)
        return math.prod(misses) < math.exp(-_MARGIN)

    def _kept(self, part: Formula) -> Formula | None:
        """Returns what the successes leave of a given condition."""
        if isinstance(part, Comparison) and isinstance(part.left, Atom):
            old_cost = self._given.costs(self._body).get(part.left)
            if part.right == old_cost != self._costs.get(part.left):
                return None  # it was there for a cost that the action does not have
        misfits = [one for one in self._successes if not holds(part, one, self._domain)]
        if not misfits:
            return part
        choices = positional_choices(part, self._body)
        if choices and all(_used_up(one, choices) for one in misfits):
            more = {fact for one in misfits for fact in _used_up(one, choices)}
            return _any_of([*(part.parts if isinstance(part, Junction) else [part]), *sorted(more)])
        return None

    def _position_from_scratch(self) -> Iterator[Formula]:
        """With no rule to go by, an action needs a fact that it uses up, or that it was always tried with."""
        lost = [one.facts - one.facts_after for one in self._successes]
        if all(lost):
            yield _any_of(sorted(frozenset().union(*lost)))
        elif not self._costs:
            always = frozenset.intersection(*(one.facts for one in self._successes + self._failures))
            yield from sorted(fact for fact in always if fact.name in self._body.positional)

    def _explanations(self, parts: list[Formula], tools: Set[Atom]) -> list[Formula]:
        """Covers the failures greedily with suspects, which are the conditions that held in every success."""
        suspects, added = self._suspects(tools), list[Formula]()
        failures, wins = self._allowed(parts, self._failures), len(self._successes)
        was_luck = max([*self._given.adds.values()], default=1) < 1 and wins < _FEW
        is_luck = was_luck or bool(self._allowed(suspects, failures))
        while failures and suspects:
            best = min(suspects, key=lambda suspect: len(self._allowed([suspect], failures)))
            left = self._allowed([best], failures)
            gain = _log_likelihood(wins, len(left)) - _log_likelihood(wins, len(failures))
            if gain <= (_MARGIN if is_luck else 0):
                break
            added, failures = [*added, best], left
        return added

    def _suspects(self, tools: Set[Atom]) -> list[Formula]:
        body, successes = self._body, self._successes
        facts = frozenset.intersection(*(one.facts for one in successes))
        things = [fact for fact in facts if fact.name in body.positional and fact in tools]
        for term in successes[0].values:
            if term not in body.vitals and all(one.values[term] >= 1 for one in successes):
                things.append(term)
        things.sort(key=lambda thing: (thing not in tools, thing))
        return [thing if thing in facts else Comparison(">=", thing, 1) for thing in things]

    def _narrowed(self, parts: list[Formula]) -> Iterator[Formula]:
        """Drops each choice of position with which the action has only ever failed for no other reason."""
        failed = {fact for one in self._allowed(parts, self._failures) for fact in one.facts}
        barred = failed.difference(*(one.facts for one in self._successes))
        for part in parts:
            if isinstance(part, Junction) and positional_choices(part, self._body):
                yield _any_of([fact for fact in part.parts if fact not in barred])
            else:
                yield part

    def _allowed(self, parts: Sequence[Formula], attempts: Sequence[Attempt]) -> list[Attempt]:
        return [one for one in attempts if all(holds(part, one, self._domain) for part in parts)]


def _used_up(attempt: Attempt, like: Set[Atom]) -> set[Atom]:
    return {fact for fact in attempt.facts - attempt.facts_after if fact.name == min(like).name}


def _any_of(parts: Sequence[Formula]) -> Formula:
    return parts[0] if len(parts) == 1 else Junction("or", tuple(parts))


def _log_likelihood(wins: int, losses: int) -> float:
    """Of so many wins and losses, at the rate that fits them best."""
    return sum(count * math.log(count / (wins + losses)) for count in (wins, losses) if count)
