"""A stand-in for `alfworld.agents.environment`, on the native engine."""

import logging
import os
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from numpy.random import RandomState

from worldgen.envs.alfworld.data import TASK_TYPES, data_folder, walk_games
from worldgen.envs.alfworld.native.game import NativeGame
from worldgen.envs.alfworld.native.wording import WordingWarning
from worldgen.errors import InputError, WorldgenError

_PATH_KEYS = {
    "train": "data_path",
    "eval_in_distribution": "eval_id_data_path",
    "eval_out_of_distribution": "eval_ood_data_path",
}
_METHOD_SECTIONS = {"dqn": "rl", "dagger": "dagger"}
_FIRST_SEED = 1234  # TextWorld's, so that the games come in the same order

_log = logging.getLogger(__name__)


def get_environment(env_type: str) -> type["AlfredTWEnv"]:
    """As in `alfworld.agents.environment`. The only name is "AlfredTWEnv"."""
    if env_type != "AlfredTWEnv":
        raise InputError(f"the only environment here is AlfredTWEnv, the text one; there is no {env_type}")
    return AlfredTWEnv


class AlfredTWEnv:
    """Takes ALFWorld's configuration, and lists the games that it selects in `game_files`."""

    def __init__(self, config: Mapping[str, Any], train_eval: str = "train") -> None:
        if train_eval not in _PATH_KEYS:
            raise InputError(f"train_eval must be one of {', '.join(_PATH_KEYS)}, not {train_eval!r}")
        self.config = config
        self.train_eval = train_eval
        given = str(self._setting("dataset", _PATH_KEYS[train_eval]))
        folder = os.path.expandvars(
            re.sub(r"\$(ALFWORLD_DATA\b|{ALFWORLD_DATA})", lambda _: str(data_folder()), given)
        )
        wanted = {
            name for number, name in enumerate(TASK_TYPES, 1) if number in self._setting("env", "task_types")
        }
        found = [str(game.path) for game in walk_games(Path(folder)) if game.task_type in wanted]
        if not found:
            raise InputError(f"{folder} holds no games of the task types chosen; `worldgen games` gets some")
        limit = self._setting("dataset", "num_train_games" if train_eval == "train" else "num_eval_games")
        self.game_files = found[:limit] if limit > 0 else found
        self.num_games = len(self.game_files)

    def init_env(self, batch_size: int) -> "BatchEnv":
        method, training = self._setting("general", "training_method"), self.train_eval == "train"
        if method not in _METHOD_SECTIONS:
            raise InputError(f"general.training_method must be dqn or dagger, not {method!r}")
        return BatchEnv(
            self.game_files,
            batch_size,
            max_steps=self._setting(_METHOD_SECTIONS[method], "training", "max_nb_steps_per_episode"),
            renumber=training and self._setting("env", "domain_randomization"),
            with_expert=training and method == "dagger",
        )

    def _setting(self, *keys: str) -> Any:
        value: Any = self.config
        try:
            for key in keys:
                value = value[key]
        except (KeyError, TypeError):
            raise InputError(f"the configuration has no {'.'.join(keys)}") from None
        return value


class BatchEnv:
    """Plays several games at once. A finished one repeats its last result until the next reset."""

    def __init__(
        self, gamefiles: Sequence[str], batch_size: int, *, max_steps: int, renumber: bool, with_expert: bool
    ) -> None:
        if not gamefiles or batch_size < 1:
            raise InputError("a batch needs at least one game file, and a size of at least 1")
        self.gamefiles = list(gamefiles)
        self.batch_size = batch_size
        self._max_steps = max_steps
        self._shuffle = random.shuffle if renumber else None  # ALFWorld draws on the global generator too
        self._with_expert = with_expert
        self._warning = WordingWarning()
        self._episodes: list[_Episode] = []
        self.seed(_FIRST_SEED)

    def seed(self, seed: int | None = None) -> list[int | None]:
        """Starts a new order of the games."""
        self._upcoming = _shuffled_rounds(list(self.gamefiles), RandomState(seed))
        return [seed]

    def skip(self, nb_games: int = 1) -> None:
        for _ in range(nb_games):
            next(self._upcoming)

    def reset(self) -> tuple[tuple[str, ...], dict[str, list[Any]]]:
        """Starts the next games, and returns their observations and infos."""
        self._episodes = [self._next_episode() for _ in range(self.batch_size)]
        files = [str(episode.game.path) for episode in self._episodes]
        return tuple(episode.turn.observation for episode in self._episodes), self._infos(files)

    def step(
        self, commands: Sequence[str]
    ) -> tuple[tuple[str, ...], tuple[int, ...], tuple[bool, ...], dict[str, list[Any]]]:
        """Returns the observations, scores, ends and infos."""
        if not self._episodes:
            raise InputError("call reset() before step()")
        if isinstance(commands, str) or len(commands) != self.batch_size:
            raise InputError(f"step() takes a list of commands, one for each of the {self.batch_size} games")
        for episode, command in zip(self._episodes, commands, strict=True):
            episode.step(command)
        observations = tuple(episode.turn.observation for episode in self._episodes)
        scores = tuple(int(episode.turn.won) for episode in self._episodes)
        ends = tuple(episode.done for episode in self._episodes)
        return observations, scores, ends, self._infos([None] * self.batch_size)

    def close(self) -> None:
        self._episodes = []

    def _next_episode(self) -> "_Episode":
        damaged: set[str] = set()
        while not damaged.issuperset(self.gamefiles):
            path = next(self._upcoming)
            try:
                return _Episode(NativeGame(Path(path), self._shuffle, self._warning), self._max_steps)
            except WorldgenError as error:
                _log.warning("skipping %s", error)
                damaged.add(path)
        raise InputError(f"none of the {len(damaged)} games can be loaded")

    def _infos(self, files: Sequence[str | None]) -> dict[str, list[Any]]:
        infos: dict[str, list[Any]] = {
            "won": [episode.turn.won for episode in self._episodes],
            "admissible_commands": [list(episode.turn.admissible_commands) for episode in self._episodes],
            "extra.gamefile": list(files),
        }
        if self._with_expert:
            infos["extra.expert_plan"] = [episode.expert_plan() for episode in self._episodes]
        return infos


class _Episode:
    def __init__(self, game: NativeGame, max_steps: int) -> None:
        self.game = game
        self.turn = game.reset()
        self.done = False
        self._steps_left = max_steps

    def step(self, command: str) -> None:
        if self.done:
            return
        self._steps_left -= 1
        try:
            self.turn = self.game.step(command)
            self.done = self.turn.won or self._steps_left == 0
        except WorldgenError as error:
            _log.warning("ending %s", error)
            self.done = True

    def expert_plan(self) -> list[str]:
        return self.game.expert_plan() or ["look"]  # scripts take the first command, so there always is one


def _shuffled_rounds(files: list[str], rng: RandomState) -> Iterator[str]:
    while True:
        rng.shuffle(files)
        yield from files
