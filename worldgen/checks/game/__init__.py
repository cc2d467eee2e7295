"""Checks a text game by playing it in the sandbox."""

from worldgen.checks.game.checking import FILE, GameReport, check_game
from worldgen.checks.game.evidence import game_evidence

__all__ = ["FILE", "GameReport", "check_game", "game_evidence"]
