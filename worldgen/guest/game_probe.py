"""Tells a text game from its mutants, by walks that stray a little from a winning sequence.

Only the listed commands, the score, the reward and the ending are compared. An observation is wording.
"""

import json
import random
import sys
from collections.abc import Iterator, Sequence
from itertools import count
from types import ModuleType
from typing import Any

from .game_search import find_win
from .games import LoadedGame, own_solution

_SEEDS = range(6)
_STEPS = 4000  # in all the walks together
_SEARCH_STEPS = 30_000
_DETOURS = (1, 1, 1, 2, 4, 8, 20)  # in commands
_ASKED = ("is the game won?", "is the game over?", "what is the score?", "what is the last step's reward?")

Walk = tuple[int, list[str]]  # a seed and commands


class Probe:
    def __init__(self) -> None:
        own = {seed: own_solution(seed) for seed in _SEEDS}
        self._solves = own[0] is not None and _wins(0, own[0])
        plans = {seed: commands or [] for seed, commands in own.items()}
        if not self._solves:
            plans = dict.fromkeys(_SEEDS, find_win(0, _SEARCH_STEPS) or [])
        self._walks: list[tuple[Walk, list[Any]]] = []
        steps = 0
        for seed, commands in _walks(plans):
            views = list(_views(seed, commands))
            self._walks.append(((seed, commands[: len(views) - 1]), views))
            if (steps := steps + len(views)) > _STEPS:
                break

    def is_refuted(self) -> bool:
        """The checks fail a game that its own `solve` does not win."""
        return self._solves and not _wins(0, own_solution(0) or [])

    def find_difference(self) -> Walk | None:
        for (seed, commands), views in self._walks:
            for length, (ours, theirs) in enumerate(zip(views, _views(seed, commands), strict=False)):
                if ours != theirs:
                    return seed, commands[:length]
        return None

    def question(self, difference: Walk, original: ModuleType) -> str:
        seed, commands = difference
        modules = original, sys.modules["game"]
        asked = _ask(modules, seed, commands)
        for index in reversed(range(len(commands))):
            shorter = [*commands[:index], *commands[index + 1 :]]
            if other := _ask(modules, seed, shorter):
                commands, asked = shorter, other
        when = (
            f"after the commands {json.dumps(commands, ensure_ascii=False)}" if commands else "at the start"
        )
        return f"With randomSeed={seed}, {when}: {asked or 'what can be done, and how does the game stand?'}"


def _walks(plans: dict[int, list[str]]) -> Iterator[Walk]:
    """The plans, then the first plan less each command, then plans with random detours and gaps."""
    yield from ((seed, [*plan, *plan[-1:]]) for seed, plan in plans.items())
    for index in range(len(plans[0])):
        yield 0, [*plans[0][:index], *plans[0][index + 1 :]]
    chooser, tries = random.Random(0), dict[str, int]()
    for number in count():
        plan = plans[seed := _SEEDS[number % len(_SEEDS)]]
        cut = chooser.randrange(len(plan) or 1)
        game = LoadedGame(seed, plan[:cut])
        for _ in range(chooser.choice(_DETOURS)):
            if game.actions and not game.over:
                # Of a few commands, the one that was tried least.
                some = chooser.sample(game.actions, min(len(game.actions), 8))
                command = min(some, key=lambda action: tries.get(action, 0))
                tries[command] = tries.get(command, 0) + 1
                game.step(command)
        rest = plan[max(0, cut + chooser.choice((0, 0, 0, 1, -1, -3))) :]
        yield seed, [*game.history, *rest, *chooser.sample(game.actions, min(len(game.actions), 1))]


def _views(seed: int, commands: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    """What the rules decide at the start and after each command, up to one command past the end."""
    game = LoadedGame(seed)
    yield _view(game)
    for command in commands:
        was_over = game.over
        game.step(command)
        yield _view(game)
        if was_over:
            return


def _view(game: LoadedGame) -> tuple[Any, ...]:
    return game.won, game.over, game.inner.score, game.reward, frozenset(() if game.over else game.actions)


def _ask(modules: Sequence[ModuleType], seed: int, commands: list[str]) -> str:
    """Returns a question that the two games answer differently after the commands, if there is one."""
    views = []
    for module in modules:
        sys.modules["game"] = module
        try:
            views.append(_view(LoadedGame(seed, commands)))
        except Exception:
            return ""
    (*ours, our_actions), (*theirs, their_actions) = views
    for asked, first, second in zip(_ASKED, ours, theirs, strict=True):
        if first != second:
            return asked
    if disputed := our_actions ^ their_actions:
        return f"is {json.dumps(min(disputed), ensure_ascii=False)} among the possible commands?"
    return ""


def _wins(seed: int, commands: list[str]) -> bool:
    return LoadedGame(seed, commands).won
