"""Fits an action's effects, each with its chance, by penalised likelihood.

Each fact and each number is fitted apart. The given effect stays unless another explains the trials better
by a margin, so that bad luck does not change a right rule.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from worldgen.align.embodied.trials import would_show
from worldgen.envs.adapter import Attempt, Body
from worldgen.envs.rulebook import constant_change, effects_of, is_plain
from worldgen_planner import Atom
from worldgen_planner.model import Action, Effect, Number, Update
from worldgen_planner.writer import write_effect

_MARGIN = 5.5  # in log likelihood
_MISREAD = 0.001  # the chance of an outcome that no effect explains
_DRIFT = 0.05  # the chance that a vital sign goes up by one in a step by itself, and likewise down
_BLOW = 0.01  # the chance that something unseen hurts the agent a little during an action

Outcomes: TypeAlias = Counter[tuple[Number, Number]]  # of a number: before and after
Chances: TypeAlias = dict[Effect | Update, float]


class _Guess(NamedTuple):
    amount: Number
    chance: float


def fit_effects(
    given: Action, stated: Mapping[str, float], attempts: Sequence[Attempt], body: Body
) -> Chances:
    """`stated` holds the given chances. Conditional effects and computed amounts are kept as they are."""
    old: Chances = {effect: stated.get(write_effect(effect), 1) for effect in effects_of(given)}
    fitted: Chances = {}
    seen = {Effect(fact, fact in one.facts_after) for one in attempts for fact in one.facts ^ one.facts_after}
    for effect in dict.fromkeys([*given.effects, *sorted(seen)]):
        fitted[effect] = _fit_fact(effect, old.get(effect, 0), attempts) if is_plain(effect) else old[effect]
    updates = {update.target: update for update in given.updates if constant_change(update)}
    fitted |= {update: old[update] for update in given.updates if updates.get(update.target) != update}
    computed = {update.target for update in given.updates if update in fitted}
    changed = {term for one in attempts for term, new in one.values_after.items() if new != one.values[term]}
    for term in dict.fromkeys([*updates, *sorted(changed - computed)]):
        first = (
            _Guess(constant_change(updates[term]), old[updates[term]]) if term in updates else _Guess(0, 0)
        )
        if term not in body.vitals and any(
            one.worked and one.values[term] < -first.amount for one in attempts
        ):
            first = _Guess(0, 0)  # it worked without the means to pay
        is_sure = term in body.vitals and given.name not in body.events
        amount, chance = _fit_number(term, first, outcomes_of(term, attempts), body, is_sure)
        if amount:
            update = Update("increase" if amount > 0 else "decrease", term, abs(amount))
            fitted[updates[term] if amount == first.amount else update] = chance
    return {effect: chance for effect, chance in fitted.items() if chance}


def outcomes_of(term: Atom, attempts: Sequence[Attempt]) -> Outcomes:
    return Counter((one.values[term], one.values_after[term]) for one in attempts if term in one.values_after)


def tally(effect: Effect | Update, attempts: Sequence[Attempt], body: Body) -> tuple[int, int]:
    """Returns how often the effect was seen, and how often it could have been."""
    if isinstance(effect, Update):
        return _tally_number(constant_change(effect), outcomes_of(effect.target, attempts), body)
    open_to_it = [one for one in attempts if (effect.atom in one.facts) != effect.value]
    return sum((effect.atom in one.facts_after) == effect.value for one in open_to_it), len(open_to_it)


def _fit_fact(effect: Effect, given: float, attempts: Sequence[Attempt]) -> float:
    results = [
        effect.atom in one.facts_after for one in attempts if (effect.atom in one.facts) != effect.value
    ]
    hits, tries = results.count(effect.value), len(results)

    def log_likelihood(chance: float) -> float:
        return hits * math.log(max(chance, _MISREAD)) + (tries - hits) * math.log(max(1 - chance, _MISREAD))

    if not tries or (given and log_likelihood(given) + _MARGIN >= log_likelihood(hits / tries)):
        return given
    return _rounded(hits / tries)


def _fit_number(term: Atom, given: _Guess, outcomes: Outcomes, body: Body, is_sure: bool) -> _Guess:
    """With `is_sure`, an effect happens always or never, since drift and blows would pass for rare ones."""
    drift = _DRIFT if term in body.vitals else _MISREAD

    def noise(surplus: Number) -> float:
        if abs(surplus) <= 1:
            return drift if surplus else 1 - 2 * drift
        return _BLOW if is_sure and term == body.life and -body.capacity / 2 < surplus < 0 else _MISREAD

    def log_likelihood(guess: _Guess) -> float:
        amount, chance = guess
        return sum(
            count * math.log(chance * noise(new - body.clamp(old + amount)) + (1 - chance) * noise(new - old))
            for (old, new), count in outcomes.items()
        )

    guesses = [_Guess(0, 0)]
    # Of amounts that fit alike, because each ran into a bound, the largest that was seen comes first.
    for amount in sorted(
        {new - old for old, new in outcomes} - {0}, key=lambda amount: (-abs(amount), amount)
    ):
        hits, tries = _tally_number(amount, outcomes, body)
        chance = 1 if is_sure else _rounded(hits / tries)
        if term not in body.vitals or abs(amount) > 1 or chance > 0.5:
            guesses.append(_Guess(amount, chance))
    best = max(guesses, key=log_likelihood)
    is_new_gain = term not in body.vitals and not given.amount  # nothing else could have brought it
    return best if is_new_gain or log_likelihood(best) > log_likelihood(given) + _MARGIN else given


def _tally_number(amount: Number, outcomes: Outcomes, body: Body) -> tuple[int, int]:
    telling = {pair: count for pair, count in outcomes.items() if would_show(amount, pair[0], body)}
    hits = sum(count for (old, new), count in telling.items() if new == body.clamp(old + amount))
    return hits, sum(telling.values())


def _rounded(chance: float) -> float:
    return max(0.01, round(chance, 2)) if chance else 0
