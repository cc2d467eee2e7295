"""What a player sees of a text game."""

from pydantic import BaseModel


class GameTurn(BaseModel):
    task: str
    observation: str
    actions: list[str]
    score: float
    over: bool
    won: bool
