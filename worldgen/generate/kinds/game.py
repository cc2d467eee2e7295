"""A world as a text game with the interface of ByteSized32."""

from typing import Final

from worldgen.checks.game import FILE, check_game, game_evidence
from worldgen.checks.report import CheckResult
from worldgen.checks.verdict import Evidence
from worldgen.generate.kind import Tests
from worldgen.generate.kinds.program import ProgramKind
from worldgen.llm.prompts import fenced
from worldgen.sandboxing import ask_guest, load_program
from worldgen.world.turns import GameTurn
from worldgen_sandbox import CodeFailed, Sandbox

_COMMANDS_SHOWN = 80


class GameKind(ProgramKind):
    name: Final = "game"

    def __init__(self, sandbox: Sandbox, spec: str) -> None:
        self._sandbox, self._spec = sandbox, spec
        self._merits: dict[str, float] = {}
        self._solutions: dict[str, list[str] | None] = {}

    def fitted(self, draft: str) -> tuple[str, None]:
        return draft, None

    def interface(self, draft: str) -> str:
        """What a player sees, and a win: the tester cannot guess the commands' wording or the map."""
        if draft not in self._solutions:
            self.check(draft, {})
        try:
            load_program(self._sandbox, {FILE: draft})
            turn: GameTurn = ask_guest(self._sandbox, GameTurn, "games:start", 0)
        except CodeFailed:
            return ""
        commands = turn.actions[:: 1 + len(turn.actions) // _COMMANDS_SHOWN]
        return fenced(
            f"With randomSeed=0.\nTask: {turn.task:.1000}\nFirst observation: {turn.observation:.2000}\n"
            f"Some commands listed at the start: {'; '.join(commands):.4000}\n"
            f"A winning sequence: {'; '.join(self._solutions[draft] or ()):.4000}"
        )

    def check(self, draft: str, tests: Tests) -> CheckResult:
        result = check_game(self._sandbox, draft, spec=self._spec, tests=tests)
        self._merits[draft] = result.starts + result.runnable + bool(result.solution)
        self._solutions[draft] = result.solution
        return result.report

    def evidence(self, draft: str, tests: Tests) -> Evidence:
        return game_evidence(self._sandbox, draft, tests=tests)

    def merit(self, draft: str) -> float:
        """Starting, surviving the crawl and being won count one each."""
        if draft not in self._merits:
            self.check(draft, {})
        return self._merits[draft]
