"""Checks a text game by playing it in the sandbox."""

from worldgen.checks.game.checking import FILE, GameReport, check_game

__all__ = ["FILE", "GameReport", "check_game"]
