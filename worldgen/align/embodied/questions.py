"""Says what a try of an action would be worth now, in steps, by what it could still teach.

A precondition is taken to ask for enough of some things. So a try must work if it has all that the successes
had in common, and must fail if it has no more than a failure had. Any other try is a question.
"""

from collections.abc import Iterable, Iterator, Mapping, Set
from typing import TypeAlias

from worldgen.align.embodied.learner import EmbodiedLearner
from worldgen.align.embodied.trials import attempts_of, would_show
from worldgen.envs.adapter import Attempt
from worldgen.envs.rulebook import LIKELY
from worldgen_planner import Atom
from worldgen_planner.model import Number

LEVELS = (1, 2, 4, 8)  # the amounts of a thing with which an unknown recipe is tried

# What a try is worth, in steps.
WEIGHTY = 40  # it has never been tried, or has never worked though the first world says that it does
_OPEN_CONDITION = 12  # it lacks something that every success had
_LONG_SHOT = 6  # it has never worked, and the first world agrees
_REPEATS = ((3, 25), (10, 10), (30, 3))  # up to so many successes, another is worth so many steps
_UNLUCKY_TRIES = 25  # failures that count as one, where the action seldom shows anything

Stock: TypeAlias = Mapping[Atom, Number]  # the numbers, with 1 for each station that is near


class Questions:
    """About one action, as of its trials so far."""

    def __init__(self, learner: EmbodiedLearner, name: str, *, has_target: bool) -> None:
        self._body, self._stations = learner.body, learner.stations()
        self._rule, given = learner.rule(name), learner.rule(name, learner.first)
        self._successes = attempts_of(learner.trials[name], worked=True)
        self._places = next((one for one in self._rule.position if one.isdisjoint(self._stations)), None)
        self._all_failures = attempts_of(learner.trials[name], worked=False)
        self._failures = [
            self._stock(one) for one in self._all_failures if not self._places or self._places & one.facts
        ]
        self._is_given = bool(given.adds or given.changes)
        self._is_recipe = not has_target and (bool(given.costs(self._body)) or not self._is_given)
        self._tries = _UNLUCKY_TRIES if max(self._rule.adds.values(), default=1) < LIKELY else 1
        self._common: dict[Atom, Number] = {}  # what every success had, as far as it could matter
        stocks = [self._stock(one) for one in self._successes]
        for thing in stocks[0] if stocks else ():
            least = min(stock.get(thing, 0) for stock in stocks)
            if least and thing not in self._body.vitals:
                self._common[thing] = min(least, self._rule.costs(self._body).get(thing, 1))
        self._always_full = [
            term for term in self._body.vitals if all(stock[term] == self._body.capacity for stock in stocks)
        ]

    @property
    def is_unknown_recipe(self) -> bool:
        return self._is_recipe and not self._successes

    def worth(self, values: Stock, stations: Set[Atom]) -> float:
        stock = {**values, **dict.fromkeys(stations, 1)}
        if not self._successes:
            if not self._failures:
                return WEIGHTY
            is_new = self._is_new(self._coarse(stock))
            return (WEIGHTY if self._is_given or self._is_recipe else _LONG_SHOT) * is_new
        harm = -self._rule.expected(self._body.life)
        if harm > 0 and (len(self._successes) > 2 or 2 * harm >= values[self._body.life]):
            return 0
        had = {thing: min(stock.get(thing, 0), amount) for thing, amount in self._common.items()}
        if had != self._common:
            return _OPEN_CONDITION * (self._can_pay(values) and self._is_new(had))
        return 0 if self._rule.costs(self._body) else self._worth_of_repeating(values)

    def other_places(self, values: Stock, reach: Iterable[Atom]) -> Iterator[tuple[Atom, float]]:
        """Yields the positional facts with which it might work too, each with its worth."""
        if not (self._places and self._successes and self._can_pay(values)):
            return
        tried = self._places.union(*(one.facts for one in self._all_failures if self._can_pay(one.values)))
        for fact in reach:
            if fact.name == min(self._places).name and fact not in tried:
                yield fact, _LONG_SHOT

    def _can_pay(self, values: Stock) -> bool:
        return all(values[term] >= cost for term, cost in self._rule.costs(self._body).items())

    def _worth_of_repeating(self, values: Stock) -> float:
        """Repeats show the chances, and what the action does to a vital sign that was full before."""
        if any(values[term] < self._body.capacity for term in self._always_full):
            return _OPEN_CONDITION
        changes = self._rule.changes.items()
        if changes and not any(would_show(amount, values[term], self._body) for term, (amount, _) in changes):
            return 0
        return next((worth for most, worth in _REPEATS if len(self._successes) * self._tries < most), 0)

    def _is_new(self, stock: Stock) -> bool:
        """Says whether the stock has more of something than each failure had, or those were too few."""
        wanted = [(thing, amount) for thing, amount in stock.items() if amount]
        as_rich = sum(all(self._had(old, *pair) for pair in wanted) for old in self._failures)
        return as_rich < self._tries

    def _had(self, stock: Stock, thing: Atom, amount: Number) -> bool:
        if thing in self._body.vitals:
            return stock[thing] < self._body.capacity  # of a need, it is the room that counts
        return stock.get(thing, 0) >= amount

    def _coarse(self, stock: Stock) -> Stock:
        """Rounds the amounts down, so that not every gain calls for a new try."""
        body, levels = self._body, LEVELS if self._is_recipe else LEVELS[:1]
        coarse = {
            thing: max((level for level in levels if level <= amount), default=0)
            for thing, amount in stock.items()
            if thing not in body.vitals
        }
        return coarse | {
            need: 1 for need in body.needs if stock[need] < body.capacity and not self._is_recipe
        }

    def _stock(self, attempt: Attempt) -> Stock:
        return {**attempt.values, **dict.fromkeys(attempt.facts & self._stations, 1)}
