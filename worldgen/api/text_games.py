"""Play a generated text game."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from worldgen.envs.programs import Program
from worldgen.files import Location
from worldgen.sandboxing import ask_guest, program_errors
from worldgen.world.turns import Turn
from worldgen_sandbox import Sandbox

_FILE = "game.py"


class TextGame:
    """A game in a sandbox. If its code fails, InputError says where."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox

    def reset(self, seed: int = 0) -> Turn:
        return self._ask("games:start", seed)

    def step(self, command: str) -> Turn:
        return self._ask("games:step", command)

    def _ask(self, target: str, argument: object) -> Turn:
        with program_errors(_FILE):
            turn: Turn = ask_guest(self._sandbox, Turn, target, argument)
        return turn


@contextmanager
def open_text_game(world: Location, *, sandbox: str | None = None) -> Iterator[TextGame]:
    """Opens a world's folder or a game's file. Call `reset` first."""
    with closing(Program(world, "game", sandbox)) as program, program.running() as opened:
        yield TextGame(opened)
