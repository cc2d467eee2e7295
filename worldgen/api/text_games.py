"""Play a generated text game."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from worldgen.envs.programs import Program
from worldgen.files import Location
from worldgen.sandboxing import ask_guest, program_errors
from worldgen.world.turns import GameTurn
from worldgen_sandbox import Sandbox

_FILE = "game.py"


class TextGame:
    """A game in a sandbox. If its code fails, InputError says where."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox

    def reset(self, seed: int = 0) -> GameTurn:
        return self._ask("games:start", seed)

    def step(self, command: str) -> GameTurn:
        return self._ask("games:step", command)

    def _ask(self, target: str, argument: object) -> GameTurn:
        with program_errors(_FILE):
            turn: GameTurn = ask_guest(self._sandbox, GameTurn, target, argument)
        return turn


@contextmanager
def open_text_game(world: Location, *, sandbox: str | None = None) -> Iterator[TextGame]:
    """Opens a world's folder or a game's file. Call `reset` first."""
    with closing(Program(world, "game", sandbox)) as program, program.running() as opened:
        yield TextGame(opened)
