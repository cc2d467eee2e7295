"""Chooses the walks on which a text game is compared with its mutants: small changes to a winning plan."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import count

from .games import LoadedGame

Walk = tuple[int, list[str]]  # a seed and commands

_DETOURS = (1, 1, 2, 4, 8, 20)  # in commands
_SHIFTS = (0, 0, 0, 1, -1, -3)  # of the place where the plan is taken up again


def choose_walks(plans: dict[int, list[str]], steps: int) -> list[Walk]:
    """`plans` has commands for each seed from 0. The walks have about `steps` commands in all."""
    chooser = random.Random(0)
    walks = [(seed, [*plan, *plan[-1:]]) for seed, plan in plans.items()]
    for more, share in (
        (_slips(plans[0]), 0.35),
        (_insertions(plans[0], chooser), 0.8),
        (_detours(plans, chooser), 1),
    ):
        for walk in more:
            walks.append(walk)
            if sum(len(commands) + 1 for _, commands in walks) > share * steps:
                break
    return walks


def _slips(plan: list[str]) -> Iterator[Walk]:
    """Each command left out; then each mistyped, and the last one tried early before a fresh start."""
    for index in range(len(plan)):
        yield 0, [*plan[:index], *plan[index + 1 :]]
    for index in range(len(plan)):
        yield 0, [*plan[:index], "xyzzy", *plan[index + 1 :]]
        yield 0, [*plan[:index], plan[-1], *plan]


def _insertions(plan: list[str], chooser: random.Random) -> Iterator[Walk]:
    """Puts each command in where it is first listed, and where last. Those walks may list further ones."""
    pending, known = [plan], set[str]()
    for commands in pending:
        game, places = LoadedGame(0), dict[str, list[int]]()
        for index in range(len(commands) + 1):
            if game.over:
                break
            for action in game.actions:
                places.setdefault(action, []).append(index)
            if commands[index:]:
                game.step(commands[index])
        new = sorted(places.keys() - known)
        known.update(new)
        for action in chooser.sample(new, len(new)):
            for index in sorted({places[action][0], places[action][-1]}):
                pending.append([*commands[:index], action, *commands[index:]])
                yield 0, pending[-1]


def _detours(plans: dict[int, list[str]], chooser: random.Random) -> Iterator[Walk]:
    tries = Counter[str]()
    for number in count():
        plan = plans[seed := number % len(plans)]
        cut = chooser.randrange(len(plan) or 1)
        game = LoadedGame(seed, plan[:cut])
        for _ in range(chooser.choice(_DETOURS)):
            if game.actions and not game.over:
                some = chooser.sample(game.actions, min(len(game.actions), 8))
                command = min(some, key=tries.__getitem__)
                tries[command] += 1
                game.step(command)
        rest = plan[max(0, cut + chooser.choice(_SHIFTS)) :]
        yield seed, [*game.history, *rest, *chooser.sample(game.actions, min(len(game.actions), 1))]
