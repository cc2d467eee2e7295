"""Loads game.py, and plays it through the interface of ByteSized32."""

import importlib
import random
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from . import InterfaceError

LONGEST_SOLUTION = 500
_METHODS = ("getTaskDescription", "generatePossibleActions", "step", "calculateScore")
_ATTRIBUTES = ("observationStr", "score", "gameOver", "gameWon")
_BOOKKEEPING = {"numSteps", "observationStr", "possibleActions", "uuid"}

_played: "LoadedGame"


class LoadedGame:
    def __init__(self, seed: int, commands: Iterable[str] = ()) -> None:
        module = importlib.import_module("game")
        if not isinstance(getattr(module, "TextGame", None), type):
            raise InterfaceError("there is no `class TextGame`")
        random.seed(seed)
        self.inner = module.TextGame(randomSeed=seed)
        if missing := [name for name in (*_METHODS, *_ATTRIBUTES) if not hasattr(self.inner, name)]:
            raise InterfaceError(f"a new TextGame lacks {', '.join(missing)}")
        self.seed = seed
        self.history: list[str] = []
        self.reward = 0
        self.actions = self._list_actions()
        self.observation = str(self.inner.observationStr)
        for command in commands:
            self.step(command)

    @property
    def won(self) -> bool:
        return bool(self.inner.gameWon)

    @property
    def over(self) -> bool:
        return bool(self.inner.gameOver)

    def step(self, command: str) -> None:
        self.history.append(command)
        try:
            result = self.inner.step(command)
            self.actions = (
                self._list_actions()
            )  # many games look a command up in the list that they last made
        except Exception as error:
            error.add_note(f"with seed {self.seed}, after the commands {self.history[-25:]}")
            raise
        if not (isinstance(result, tuple | list) and len(result) == 5 and isinstance(result[0], str)):
            form = "(observation, score, reward, gameOver, gameWon)"
            raise InterfaceError(f"step must return {form}, and for {command!r} it returned {result!r:.200}")
        if (bool(result[3]), bool(result[4])) != (self.over, self.won):
            raise InterfaceError(f"what step({command!r}) returned contradicts gameOver or gameWon")
        self.observation, self.reward = result[0], result[2]

    def turn(self) -> dict[str, Any]:
        shown = {"observation": self.observation, "actions": self.actions, "score": self.inner.score}
        return {**shown, "task": self.inner.getTaskDescription(), "over": self.over, "won": self.won}

    def objects(self) -> list[Any]:
        """The instances of the game's own classes that it refers to, however indirectly."""
        found, seen, pending = [], set(), [self.inner]
        for item in pending:
            if id(item) not in seen:
                seen.add(id(item))
                if type(item).__module__ == "game":
                    found.append(item)
                    pending += attributes(item).values()
                elif isinstance(item, dict | list | tuple | set):
                    pending += item.values() if isinstance(item, dict) else item
        return found

    def _list_actions(self) -> list[str]:
        listed = self.inner.generatePossibleActions()
        if not isinstance(listed, dict | list | tuple | set) or not all(isinstance(at, str) for at in listed):
            raise InterfaceError(
                f"generatePossibleActions must return a dict of commands, not {listed!r:.80}"
            )
        return list(listed)


def attributes(item: Any) -> dict[str, Any]:
    return {name: value for name, value in getattr(item, "__dict__", {}).items() if name not in _BOOKKEEPING}


def start(seed: int) -> dict[str, Any]:
    global _played
    _played = LoadedGame(seed)
    _played.inner.calculateScore()
    return _played.turn()


def step(command: str) -> dict[str, Any]:
    _played.step(command)
    return _played.turn()


def crawl(seed: int, walks: int, steps: int) -> dict[str, Any]:
    """Tries the first actions one by one, then walks at random, taking each verb about as often."""
    chooser, seen = random.Random(seed), _Seen()
    first = LoadedGame(seed).actions
    tried = [LoadedGame(seed, [action]) for action in chooser.sample(first, min(len(first), 300))]
    for game in [LoadedGame(seed), *tried]:
        seen.add(game)
    LoadedGame(seed, ["xyzzy", ""])  # players mistype
    for walk in range(walks):
        game = LoadedGame(seed + walk % 3)
        while game.actions and not game.over and len(game.history) < steps:
            verb = chooser.choice(sorted({action.partition(" ")[0] for action in game.actions}))
            game.step(chooser.choice([at for at in game.actions if at.partition(" ")[0] == verb]))
            seen.add(game)
    return {**seen.report(), "always_won": all(game.won for game in tried)}


def own_solution(seed: int) -> list[str] | None:
    """The commands that the module's `solve` gives, each played before it is asked for the next."""
    game = LoadedGame(seed)
    if (solve := getattr(importlib.import_module("game"), "solve", None)) is None:
        return None
    for command in islice(solve(game.inner), LONGEST_SOLUTION):
        game.step(str(command))
        if game.over:
            break
    return game.history


def replay(seed: int, commands: list[str]) -> dict[str, Any]:
    """Plays the commands for as long as they are listed and the game goes on."""
    game, seen, observations = LoadedGame(seed), _Seen(), []
    for command in commands:
        if game.over or command not in game.actions:
            break
        game.step(command)
        seen.add(game)
        observations.append(game.observation)
    return {**seen.report(), "observations": observations, "won": game.won}


class _Seen:
    def __init__(self) -> None:
        self._actions: set[str] = set()
        self._names: set[str] = set()

    def add(self, game: LoadedGame) -> None:
        self._actions.update(game.actions)
        self._names.update(name for item in game.objects() for name in _names(item))

    def report(self) -> dict[str, Any]:
        return {"actions": sorted(self._actions)[:50_000], "names": sorted(self._names)}


def _names(item: Any) -> Iterator[str]:
    yield from (kind.__name__ for kind in type(item).__mro__[:-1])
    if isinstance(name := getattr(item, "name", None), str):
        yield name
