"""One episode of Crafter or Mars, as text. Only this module touches the game's objects."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from worldgen.envs.crafter.view import EDGE, WINDOW, View, write_view
from worldgen.envs.crafter.words import COMMANDS
from worldgen.envs.environment import Feedback


class Headless:
    """Goes before the game's `Env` class, so that it draws nothing and repeats itself from a seed."""

    def _obs(self, **_: object) -> Any:
        return np.zeros((1, 1, 3), np.uint8)

    def _balance_chunk(self, chunk: object, creatures: Iterable[Any]) -> None:
        # The game draws from a set, whose order depends on addresses in memory.
        in_order = sorted(creatures, key=lambda creature: tuple(creature.pos))
        super()._balance_chunk(chunk, in_order)  # type: ignore[misc]


class CrafterGame:
    """With `ends_when_won`, the episode is over once every achievement is unlocked."""

    def __init__(self, env: Any, *, ends_when_won: bool) -> None:
        self._env, self._ends_when_won = env, ends_when_won

    def reset(self) -> Feedback:
        self._env._episode = 0  # the map comes from the seed and this count
        self._env.reset()
        return Feedback(write_view(self._view(0)))

    def step(self, command: str) -> Feedback:
        """Text that is no command takes a step too, as `noop` does."""
        action = self._env.action_names.index(command if command in COMMANDS else "noop")
        _, reward, done, _ = self._env.step(action)
        won = all(self.achievements().values()) and bool(done or self._ends_when_won)
        return Feedback(write_view(self._view(reward)), float(reward), bool(done) or won, won)

    def achievements(self) -> dict[str, bool]:
        """The game's own record, for the score. The agent is not shown it."""
        return {name: count > 0 for name, count in self._env._player.achievements.items()}

    def _view(self, reward: float) -> View:
        player, world = self._env._player, self._env._world
        x, y = map(int, player.pos)
        ground, creatures = {}, {}
        for cell in WINDOW:
            material, creature = world[x + int(cell.real), y + int(cell.imag)]
            ground[cell] = material or EDGE
            if creature and creature is not player:
                creatures[cell] = creature.texture.replace("plant-ripe", "ripe_plant").replace("-", "_")
        facing = None if player.sleeping else complex(*player.facing)
        return View(ground, creatures, facing, player.inventory, reward)
