"""Tells a text game from its mutants, by walks that stray a little from a winning sequence.

Only the listed commands, the score, the reward and the ending are compared. An observation is wording.
"""

import json
import sys
from collections.abc import Iterator, Sequence
from types import ModuleType
from typing import Any

from .game_search import find_win
from .game_walks import Walk, choose_walks
from .games import LoadedGame, own_solution

_SEEDS = range(6)
_STEPS = 3000  # in all the walks together
_SEARCH_STEPS = 30_000
_ASKED = ("is the game won?", "is the game over?", "what is the score?", "what is the last step's reward?")


class Probe:
    is_blind = False

    def __init__(self) -> None:
        own = {seed: own_solution(seed) for seed in _SEEDS}
        self._solves = own[0] is not None and _wins(0, own[0])
        plans = {seed: commands or [] for seed, commands in own.items()}
        if not self._solves:
            plans = dict.fromkeys(_SEEDS, find_win(0, _SEARCH_STEPS) or [])
        self._walks = [(walk, list(_views(*walk))) for walk in choose_walks(plans, _STEPS)]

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
