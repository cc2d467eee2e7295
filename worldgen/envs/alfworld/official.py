"""The engine of the alfworld package, set up as its `AlfredTWEnv` sets it up."""

import os
import sys
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from worldgen.envs.alfworld.game import Turn
from worldgen.envs.alfworld.game_file import read_game_file
from worldgen.errors import InputError, how_to_install

# Each engine loads its own copy of a large library that cannot be unloaded, so later games reuse it.
_idle: list[Any] = []


def require_official_engine() -> None:
    if not all(map(find_spec, ("alfworld", "textworld", "fast_downward"))):
        raise InputError(
            f"the official engine needs the alfworld package: {how_to_install('alfworld')},"
            " or use the native engine"
        )


@contextmanager
def _keeping_data_setting() -> Iterator[None]:
    """Importing alfworld exports its default folder, which would outrank the user's settings file."""
    exported = "ALFWORLD_DATA" in os.environ
    try:
        yield
    finally:
        if not exported:
            os.environ.pop("ALFWORLD_DATA", None)


class OfficialGame:
    """Not thread-safe: the engine replaces `sys.argv` and `sys.stdout` while it loads."""

    def __init__(self, path: Path) -> None:
        require_official_engine()
        with _keeping_data_setting():
            from alfworld.agents.environment.alfred_tw_env import AlfredDemangler
        from textworld import EnvInfos
        from textworld.envs import PddlEnv

        self._path = path
        self._started = False
        contents = read_game_file(path)
        engine = _idle.pop() if _idle else PddlEnv(EnvInfos(won=True, admissible_commands=True))
        weakref.finalize(self, _idle.append, engine)
        self._env = AlfredDemangler(engine)
        with self._calling_engine():
            self._env.load(contents._asdict())

    def reset(self) -> Turn:
        with self._calling_engine():
            state = self._env.reset()
        self._started = True
        return _turn(state)

    def step(self, command: str) -> Turn:
        if not self._started:
            self.reset()
        with self._calling_engine():
            return _turn(self._env.step(command)[0])

    @contextmanager
    def _calling_engine(self) -> Iterator[None]:
        arguments = sys.argv
        try:
            yield
        except (Exception, SystemExit) as error:  # its PDDL reader exits on some faults
            fault = f"{type(error).__name__}: {error}".partition("\n")[0]
            raise InputError(f"{self._path}: the official engine cannot run this game: {fault}") from error
        finally:
            sys.argv = arguments


def _turn(state: Any) -> Turn:
    return Turn(state.feedback, tuple(state["admissible_commands"]), bool(state["won"]))
