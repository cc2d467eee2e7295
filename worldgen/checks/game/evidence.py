"""How far a text game's tests bear it out."""

from collections.abc import Mapping

from worldgen.checks.game.checking import FILE
from worldgen.checks.mutation import program_evidence
from worldgen.checks.verdict import Evidence
from worldgen_sandbox import Sandbox


def game_evidence(sandbox: Sandbox, source: str, *, tests: Mapping[str, str] = {}) -> Evidence:
    """Runs the tests on the game's mutants."""
    return program_evidence(sandbox, FILE, source, tests, ["game_probe"])
