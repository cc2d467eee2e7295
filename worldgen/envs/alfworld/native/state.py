"""A moment of a game."""

from dataclasses import dataclass, field

from worldgen.envs.alfworld.game import Turn
from worldgen.envs.alfworld.native.facts import Facts


@dataclass(frozen=True, slots=True)
class GameState:
    """States are equal if the game goes on alike from both, whatever it said last. Only `turn` is public."""

    turn: Turn = field(compare=False)
    game: bytes = field(repr=False)  # a digest of the file, and of how its objects are numbered
    packed: bytes = field(repr=False)
    changed: Facts = field(repr=False, hash=False)  # since the start
    operators: list[int] = field(repr=False, compare=False)
    commands: list[str | None] = field(repr=False, compare=False)  # None for an operator that is not offered
