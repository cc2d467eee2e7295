"""The task that the planner solves for an agent with a body. Walking is left out of it.

A positional fact is true here if the skills can make it so, and no action makes it false. Every effect
happens, but an unlikely one only in the "lucky" copy of its action.
"""

from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from worldgen.envs.adapter import state_of
from worldgen.envs.rulebook import LIKELY, Rulebook, constant_change
from worldgen_planner import Atom, Domain, LimitExceeded, Limits, Planner, Problem, State
from worldgen_planner.model import Action, Comparison, Effect, Formula, Update, all_of
from worldgen_planner.writer import write_effect

_LIMITS = Limits(work=1_000_000)
SPARE_LIFE = 2  # that a planned step must leave
_LUCKY, _REACHED = Atom("#lucky"), Atom("#reached")


class Move(NamedTuple):
    action: str
    tries: float = 1  # that it takes on average


class Abstraction:
    """Is grounded once for all its goals. Facts whose names begin with # switch goals and actions on."""

    def __init__(self, rulebook: Rulebook) -> None:
        self._rulebook, body = rulebook, rulebook.body
        self._domain: Domain | None = None
        self._switches: dict[Formula, Atom] = {}
        self._refills = [refill(term, level) for term in body.vitals for level in range(body.capacity)]
        self._moves: dict[str, Move] = {}

    def prepare(self, goals: Sequence[Formula]) -> None:
        """Grounds the task, unless it has been for these rules and goals."""
        if self._domain is self._rulebook.domain and all(goal in self._switches for goal in goals):
            return
        for goal in (*goals, *self._refills):
            self._switches.setdefault(goal, Atom(f"#goal-{len(self._switches)}"))
        self._domain = self._rulebook.domain
        self._planner = self._ground(self._domain)

    def states(self, nearby: Set[Atom], seen: Set[Atom], everything: Set[Atom]) -> list[State]:
        """Returns the present scene with ever more positional facts and luck, each state once."""
        rulebook = self._rulebook
        facts = {fact for fact in state_of(rulebook.scene) if fact.name not in rulebook.body.positional}
        facts |= {_usable(name) for name in rulebook.rules if name not in rulebook.barred}
        extras = [nearby, seen, {*seen, _LUCKY}, everything, {*everything, _LUCKY}]
        self._plans: dict[tuple[Formula, State], tuple[Move, ...]] = {}
        return list(dict.fromkeys(frozenset(facts.union(extra)) for extra in extras))

    def plan(self, goal: Formula, state: State) -> tuple[Move, ...]:
        """Returns no moves if the goal holds, or if no plan was found."""
        if (goal, state) not in self._plans:
            steps = None
            with suppress(LimitExceeded):
                steps = self._planner.solve(state | {self._switches[goal]}, limits=_LIMITS)
            self._plans[goal, state] = tuple(self._moves[step.name] for step in (steps or ())[:-1])
        return self._plans[goal, state]

    def _ground(self, domain: Domain) -> Planner:
        rulebook = self._rulebook
        chosen = [domain.actions[name] for name in rulebook.rules if name not in rulebook.body.events]
        actions = [copy for action in chosen for copy in self._copies(action)]
        for goal, switch in self._switches.items():
            actions.append(Action(switch.name, (), all_of(switch, goal), (Effect(_REACHED),)))
        switches = [_LUCKY, *self._switches.values(), *map(_usable, rulebook.rules)]
        facts = [
            Atom(name, args)
            for name, slots in domain.predicates.items()
            if name in rulebook.body.positional or name in domain.fluents()
            for args in product(domain.constants, repeat=len(slots))
        ]
        # The planner grounds again when a fact changes that no action could, so one action changes them all.
        actions.append(
            Action("#end", (), _REACHED, tuple(Effect(fact, False) for fact in [*switches, *facts]))
        )
        task = domain._replace(
            predicates={**domain.predicates, **{fact.name: () for fact in [*switches, _REACHED]}},
            actions={action.name: action for action in actions},
        )
        start = state_of(rulebook.scene).union(facts, switches)
        return Planner(task, Problem("abstraction", domain.name, {}, start, _REACHED))

    def _copies(self, action: Action) -> Iterator[Action]:
        body, chances = self._rulebook.body, self._rulebook.knowledge.chances.get(action.name, {})

        def chance(effect: Effect | Update) -> float:
            return chances.get(write_effect(effect), 1)

        kept = [
            effect for effect in action.effects if effect.value or effect.atom.name not in body.positional
        ]
        for is_lucky in (False, True):
            effects = tuple(effect for effect in kept if is_lucky or chance(effect) >= LIKELY)
            updates = tuple(update for update in action.updates if is_lucky or chance(update) >= LIKELY)
            least = min([*map(chance, effects), *map(chance, updates)], default=1)
            if is_lucky == (least < LIKELY) and least and (effects or updates):
                name = f"{action.name}#lucky" if is_lucky else action.name
                switches = [_usable(action.name), *([_LUCKY] if is_lucky else [])]
                precondition = all_of(action.precondition, *switches, *self._guards(updates))
                self._moves[name] = Move(action.name, 1 / least)
                yield Action(name, (), precondition, effects, updates=updates)

    def _guards(self, updates: Sequence[Update]) -> Iterator[Formula]:
        """No plan may use up a vital sign, or count on more of a thing than can be carried."""
        body = self._rulebook.body
        gains = [update.target for update in updates if constant_change(update) > 0]
        if len(gains) == 1 and gains[0] not in body.vitals:
            yield Comparison("<", gains[0], body.capacity)
        for update in updates:
            if update.target in body.vitals and (change := constant_change(update)) < 0:
                yield Comparison(
                    ">", update.target, (SPARE_LIFE if update.target == body.life else 0) - change
                )


def refill(vital: Atom, level: int) -> Formula:
    """Returns the goal of raising a vital sign from its level."""
    return Comparison(">", vital, level)


def _usable(action: str) -> Atom:
    return Atom(f"#may-{action}")
