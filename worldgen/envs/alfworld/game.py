"""What every engine offers to a player."""

from typing import Literal, NamedTuple, Protocol, TypeAlias

Engine: TypeAlias = Literal["native", "official"]


class Turn(NamedTuple):
    """A game's answer to a command."""

    observation: str
    admissible_commands: tuple[str, ...]  # sorted
    won: bool


class AlfworldGame(Protocol):
    """Raises InputError, naming the file and the fault, when the game's file proves to be damaged."""

    def reset(self) -> Turn:
        """Starts again. The observation holds the task."""

    def step(self, command: str) -> Turn:
        """A command that is not admissible changes nothing, and is answered with "Nothing happens."."""


Game = AlfworldGame  # the name that it was released under
