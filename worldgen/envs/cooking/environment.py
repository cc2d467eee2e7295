"""A folder of TextWorld's `tw-cooking` games as an environment."""

import json
import logging
from pathlib import Path
from typing import Any

from worldgen.envs.cooking.adapter import CookingAdapter
from worldgen.envs.cooking.game import CookingGame
from worldgen.envs.environment import BaseEnvironment, Task
from worldgen.errors import InputError
from worldgen.files import Location, read_bytes
from worldgen.world import shipped_world

_SCORED_SPLITS = ("valid", "test")
_SPLITS = ("all", "train", *_SCORED_SPLITS)
_HOW_TO_MAKE = "tw-make tw-cooking --recipe 3 --take 3 --go 6 --open --cook --cut --output games/"

_logger = logging.getLogger(__name__)


class CookingEnvironment(BaseEnvironment):
    """A game is in the split that `tw-make --split` made it for. One made for none is in every split."""

    name = "cooking"
    max_steps = 100  # as in the First TextWorld Problems competition
    default_split = "all"
    credit = " of TextWorld's (Côté et al., MIT licence)"
    why_lost = "an ingredient was spoiled"

    def __init__(self, data: Location | None = None) -> None:
        self._data = None if data is None else Path(data).expanduser()
        self.world = shipped_world("cooking").folder

    def tasks(self, split: str) -> list[Task]:
        if split not in _SPLITS:
            raise InputError(f"there is no split called {split!r}; choose from {', '.join(_SPLITS)}")
        if not (paths := sorted(self._folder.rglob("*.z8"))):
            raise InputError(f"{self._folder} holds no .z8 game; make some with `{_HOW_TO_MAKE}`")
        tasks, present = [], set()
        for path in paths:
            made = _made_with(path)
            its_split = made.get("split") or split
            present.add(its_split)
            if split in ("all", its_split):
                size = f"rooms: {made['go']:2}" if "go" in made else ""
                name = path.relative_to(self._folder).with_suffix("").as_posix()
                tasks.append(Task(name, size, made.get("split") in _SCORED_SPLITS, path))
        if not tasks:
            raise InputError(
                f"{self._folder} holds no game of the split {split}, only of {', '.join(sorted(present))}; "
                f"make some with tw-make's --split {split}"
            )
        if split in _SCORED_SPLITS and (count := sum(not task.evaluation for task in tasks)):
            _logger.warning("%d of these games were made for no split, so `train` has them too", count)
        return tasks

    def open(self, task: Task) -> CookingGame:
        return CookingGame(task.data)

    def adapter(self) -> CookingAdapter:
        return CookingAdapter()

    def settings(self, split: str) -> dict[str, Any]:
        return {**super().settings(split), "data": str(self._folder.resolve())}

    @property
    def _folder(self) -> Path:
        if self._data is None or not self._data.is_dir():
            cause = (
                "name a folder of games with --data" if self._data is None else f"{self._data} is no folder"
            )
            raise InputError(f"{cause}; `{_HOW_TO_MAKE}` makes one")
        return self._data


def _made_with(game: Path) -> dict[str, Any]:
    """Returns the flags of `tw-make`, from its file beside the game. The agent never sees that file."""
    try:
        return dict(json.loads(read_bytes(game.with_suffix(".json")))["metadata"]["settings"])
    except (InputError, ValueError, KeyError, TypeError):
        return {}
