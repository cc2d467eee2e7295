"""Finds an environment by its name. Only the one that is named is imported."""

import os
import sys
from importlib import import_module
from typing import Any

from worldgen.envs.environment import BaseEnvironment, Environment
from worldgen.envs.plugin import PluginEnvironment, users_code
from worldgen.errors import InputError
from worldgen.files import Location
from worldgen_planner.diagnostics import did_you_mean

SHIPPED = {
    "alfworld": "worldgen.envs.alfworld.environment:AlfworldEnvironment",
    "cooking": "worldgen.envs.cooking.environment:CookingEnvironment",
    "crafter": "worldgen.envs.crafter.environment:CrafterEnvironment",
    "game": "worldgen.envs.textgame.environment:TextGameEnvironment",
    "gym": "worldgen.envs.gym.environment:GymEnvironment",
    "mars": "worldgen.envs.crafter.environment:MarsEnvironment",
    "pddl": "worldgen.envs.pddl.environment:PddlEnvironment",
    "simulator": "worldgen.envs.simulator.environment:SimulatorEnvironment",
}
WITH_DATA = ("alfworld", "cooking", "crafter", "mars")  # a folder, at most, is all that these need


def shipped_environment(name: str, *arguments: Any, **options: Any) -> BaseEnvironment:
    module, _, class_name = SHIPPED[name].partition(":")
    environment: BaseEnvironment = getattr(import_module(module), class_name)(*arguments, **options)
    return environment


def load_environment(given: str | Environment, data: Location | None = None) -> BaseEnvironment:
    """Takes a shipped environment's name, a user's MODULE:NAME, or an environment itself."""
    if isinstance(given, str) and given in WITH_DATA:
        return shipped_environment(given, data)
    if isinstance(given, str) and (":" not in given or given.startswith("gym:")):
        advice = did_you_mean(given, WITH_DATA) or f"choose {', '.join(WITH_DATA)} or MODULE:NAME"
        raise InputError(f"{given!r} is no environment that can be opened by its name alone; {advice}")
    if data is not None:
        raise InputError("--data is for alfworld, cooking and mars; other environments find their own tasks")
    if isinstance(given, BaseEnvironment):
        return given
    if isinstance(given, str):
        return _ImportedEnvironment(given)
    return PluginEnvironment(given, f"{type(given).__module__}:{type(given).__name__}")


class _ImportedEnvironment(PluginEnvironment):
    """A worker makes its own from the name, so the user's class need not be one that can be pickled."""

    def __init__(self, name: str) -> None:
        user_class = _import_class(name)
        with users_code(name, "its constructor"):
            environment = user_class()
        super().__init__(environment, name)

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return type(self), (self.name,)


def _import_class(name: str) -> Any:
    module_name, _, class_name = name.rpartition(":")
    if not all(part.isidentifier() for part in [*module_name.split("."), class_name]) or ".py:" in name:
        raise InputError(f"{name!r} is not MODULE:NAME; for the class Maze in maze.py, write maze:Maze")
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())  # last, so that a file here cannot stand in for a library
    with users_code(name, "its import"):
        try:
            module = import_module(module_name)
        except ModuleNotFoundError as error:
            if not f"{module_name}.".startswith(f"{error.name}."):
                raise  # the module is there, and lacks something that it imports
            raise InputError(
                f"there is no module {module_name} in this folder or on the Python path"
            ) from None
    if not callable(found := getattr(module, class_name, None)):
        advice = did_you_mean(class_name, vars(module))
        raise InputError(f"the module {module_name} has no class {class_name}; {advice}".rstrip("; "))
    return found
