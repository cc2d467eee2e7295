"""Crafter and Mars as environments. A task is the seed of a map."""

import sys
from contextlib import redirect_stdout
from functools import cached_property
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType, SimpleNamespace
from typing import Any

from worldgen.envs.crafter.adapter import CrafterAdapter
from worldgen.envs.crafter.game import CrafterGame, Headless
from worldgen.envs.environment import BaseEnvironment, Task
from worldgen.errors import InputError, how_to_install
from worldgen.files import Location, read_text
from worldgen.world import shipped_world

_SEEDS = {"train": range(100), "test": range(1000, 1020)}
_MARS_SECTIONS = ("walkable", "walkable_effect", "terrain_neighbour", "name2name", "npc_objects", "drink")
_MARS_NEEDS = "gym pygame opencv-python-headless graphviz pyyaml"
_GET_MARS = "clone https://github.com/XiaojuanTang/Mars, and put its folder on PYTHONPATH"


class CrafterEnvironment(BaseEnvironment):
    name = "crafter"
    max_steps = 10_000
    credit = " of Crafter (Hafner, MIT licence)"
    why_lost = "the player died, or time ran out"
    has_goal = False
    quiet_episodes = 5

    def __init__(self, data: Location | None = None) -> None:
        if data is not None:
            raise InputError("crafter takes no --data: it makes its maps from seeds")
        self.world = shipped_world("crafter").folder

    def tasks(self, split: str) -> list[Task]:
        if split not in _SEEDS:
            raise InputError(f"there is no split called {split!r}; choose from {', '.join(_SEEDS)}")
        self._package()  # so that a missing one is named before a run is begun
        return [Task(f"seed-{seed}", evaluation=split == "test", data=seed) for seed in _SEEDS[split]]

    def open(self, task: Task) -> CrafterGame:
        return CrafterGame(self._env(seed=task.data), ends_when_won=True)

    def adapter(self) -> CrafterAdapter:
        return CrafterAdapter()

    def _env(self, **options: object) -> Any:
        return type("Env", (Headless, self._package().Env), {})(length=self.max_steps, **options)

    def _package(self) -> ModuleType:
        try:
            return import_module("crafter")
        except ImportError as error:
            raise InputError(f"Crafter cannot be loaded ({error}); {how_to_install('crafter')}") from None


class MarsEnvironment(CrafterEnvironment):
    """`data` is the folder of one world.yaml. Mars keeps its rules in globals, so open one game at a time."""

    name = "mars"
    max_steps = 1000
    credit = " of Mars (Tang et al., MIT licence)"

    def __init__(self, data: Location | None = None) -> None:
        super().__init__()
        self._data = None if data is None else Path(data).expanduser()

    def tasks(self, split: str) -> list[Task]:
        tasks = super().tasks(split)
        self.open(tasks[0])  # so that a faulty world.yaml is named once, and not for every seed
        return tasks

    def open(self, task: Task) -> CrafterGame:
        file, constants = self._file, self._package().constants
        constants._world_yaml.clear()
        try:
            env = self._env(seed=task.data, args=SimpleNamespace(gen_world=False, load_world=file.parent))
            for section in (*_MARS_SECTIONS, "place", "make", "collect"):
                constants._world_yaml[section]
            for rule in constants.collect.values():
                if rule["leaves"]["object"] == "None":  # in one published world, where it crashes the game
                    rule["leaves"]["object"] = None
        except Exception as error:  # Mars checks nothing, so a faulty file can raise anything
            raise InputError(f"Mars cannot read {file}: {type(error).__name__}: {error}") from None
        env.scratch = TemporaryDirectory()  # each reset writes a picture into the world's folder
        env.args.load_world = Path(env.scratch.name)
        return CrafterGame(env, ends_when_won=False)

    def settings(self, split: str) -> dict[str, Any]:
        digest = sha256(read_text(self._file).encode()).hexdigest()[:16]
        return {**super().settings(split), "data": str(self._file.parent.resolve()), "rules": digest}

    def files(self) -> list[Location]:
        return [self._file]

    @cached_property
    def _file(self) -> Path:
        if self._data is None:
            raise InputError("name the folder of a world.yaml with --data, such as Mars/final_world/default")
        if not (file := self._data / "world.yaml").is_file():
            raise InputError(f"{self._data} is no folder with a world.yaml, as those in Mars/final_world are")
        return file

    def _package(self) -> ModuleType:
        try:
            with redirect_stdout(sys.stderr):  # pygame greets, which would spoil --json
                package = import_module("mars")
        except ImportError as error:
            if error.name == "mars":
                raise InputError(f"Mars is not on the Python path; {_GET_MARS}") from None
            needs = f"pip install {_MARS_NEEDS}, and {how_to_install('crafter')}"
            raise InputError(f"Mars cannot be loaded ({error}); {needs}") from None
        if not hasattr(package, "Env"):
            raise InputError(f"the package called mars here is not the game; {_GET_MARS}")
        return package
