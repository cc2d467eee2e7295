"""Opens a game on one of the two engines."""

from pathlib import Path
from typing import Literal, overload

from worldgen.envs.alfworld.game import AlfworldGame, Engine
from worldgen.envs.alfworld.native.game import NativeGame
from worldgen.envs.alfworld.official import OfficialGame, require_official_engine
from worldgen.errors import InputError
from worldgen.files import Location


@overload
def open_game(path: Location, engine: Literal["native"] = "native") -> NativeGame: ...
@overload
def open_game(path: Location, engine: Engine) -> AlfworldGame: ...
def open_game(path: Location, engine: Engine = "native") -> AlfworldGame:
    """Loads a `game.tw-pddl`. Raises InputError, naming the file and the fault, if it is damaged."""
    require_engine(engine)
    return NativeGame(Path(path)) if engine == "native" else OfficialGame(Path(path))


def require_engine(engine: Engine) -> None:
    if engine == "official":
        require_official_engine()
    elif engine != "native":
        raise InputError(f"there is no engine called {engine!r}; choose native or official")
