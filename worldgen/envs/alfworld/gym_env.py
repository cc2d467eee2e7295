"""ALFWorld as a Gymnasium environment. Importing this module registers `worldgen/ALFWorld-v0`."""

import logging
import string
from pathlib import Path
from typing import Any

import gymnasium
from gymnasium.spaces import Text

from worldgen.envs.alfworld.data import data_folder, split_games
from worldgen.envs.alfworld.game import Turn
from worldgen.envs.alfworld.native.game import NativeGame
from worldgen.envs.alfworld.native.wording import WordingWarning
from worldgen.envs.alfworld.text_space import SharedText
from worldgen.errors import InputError, WorldgenError
from worldgen.files import Location

MAX_STEPS = 50

_log = logging.getLogger(__name__)


class AlfworldEnv(gymnasium.Env[str, str]):
    """Each episode is a game drawn from the split, or the file that `options={"game": path}` names.

    The reward is 1 for the step that wins. `game` is the game in play, for its states and its expert plan.
    """

    game: NativeGame

    def __init__(self, data: Location | None = None, split: str = "train") -> None:
        self.paths = [entry.path for entry in split_games(data_folder(data), split)]
        self.observation_space = SharedText(2**16, min_length=0, charset=string.printable)
        self.action_space = Text(2**8, min_length=0, charset=string.printable)
        self._warning = WordingWarning()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, dict[str, Any]]:
        super().reset(seed=seed)
        self.game = self._open(Path(options["game"])) if options and "game" in options else self._draw()
        turn = self.game.reset()
        return turn.observation, self._info(turn)

    def step(self, action: str) -> tuple[str, float, bool, bool, dict[str, Any]]:
        turn = self.game.step(action)
        return turn.observation, float(turn.won), turn.won, False, self._info(turn)

    def _open(self, path: Path) -> NativeGame:
        return NativeGame(path, warning=self._warning)

    def _draw(self) -> NativeGame:
        for index in self.np_random.permutation(len(self.paths)):
            try:
                return self._open(self.paths[index])
            except WorldgenError as error:
                _log.warning("skipping %s", error)
        raise InputError(f"none of the {len(self.paths)} games can be loaded")

    def _info(self, turn: Turn) -> dict[str, Any]:
        return {"admissible_commands": turn.admissible_commands, "won": turn.won, "game": str(self.game.path)}


gymnasium.register("worldgen/ALFWorld-v0", f"{__name__}:AlfworldEnv", max_episode_steps=MAX_STEPS)
