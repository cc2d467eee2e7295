"""The checks of a text game: it starts, survives a crawl, can be won, and has what its spec names."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pydantic import BaseModel

from worldgen.checks.game.spec import missing_objects, missing_verbs, named_objects, named_verbs
from worldgen.checks.programs import Check, check_program
from worldgen.checks.report import CheckResult
from worldgen.findings import Finding
from worldgen.sandboxing import ask_guest, load_program
from worldgen.world.turns import GameTurn
from worldgen_sandbox import CodeFailed, Sandbox

FILE = "game.py"

_SEEDS = (0, 1, 2)
_WALKS, _STEPS = 30, 40
_SEARCH_STEPS = 30_000


class GameReport(NamedTuple):
    report: CheckResult
    starts: bool
    lists_actions: bool
    runnable: bool  # it survives the crawl too
    matches_spec: bool | None  # None if the spec lists no objects or actions
    solution: list[str] | None  # wins with the first seed, and was replayed


class _Play(BaseModel):
    actions: list[str]
    names: list[str]
    observations: list[str] = []
    won: bool = False
    always_won: bool = False


def check_game(sandbox: Sandbox, source: str, *, spec: str = "", tests: Mapping[str, str] = {}) -> GameReport:
    checks = _GameChecks(sandbox, source, spec)
    report = check_program(sandbox, FILE, source, checks.all(), tests)
    return GameReport(
        report, checks.starts, checks.lists_actions, checks.runnable, checks.matches_spec, checks.solution
    )


class _GameChecks:
    def __init__(self, sandbox: Sandbox, source: str, spec: str) -> None:
        self._sandbox, self._source, self._spec = sandbox, source, spec
        self._plays: list[_Play] = []
        self.starts = self.lists_actions = self.runnable = False
        self.matches_spec = False if named_objects(spec) or named_verbs(spec) else None
        self.solution: list[str] | None = None

    def all(self) -> Iterator[Check]:
        yield "start", self._check_start
        if self.lists_actions:
            yield "crawl", self._check_crawl
            yield "winning sequence", self._check_winnable
            if self.matches_spec is not None:
                yield "the spec's objects and actions", self._check_spec

    def _check_start(self) -> Iterator[Finding]:
        turn: GameTurn = ask_guest(self._sandbox, GameTurn, "games:start", _SEEDS[0], seconds=10)
        self.starts, self.lists_actions = True, bool(turn.actions)
        if not turn.actions:
            yield Finding("error", "no-actions", "generatePossibleActions lists nothing at the start")
        if not turn.task.strip():
            yield Finding("error", "no-task", "getTaskDescription returns no text")

    def _check_crawl(self) -> Iterator[Finding]:
        self._plays.append(ask_guest(self._sandbox, _Play, "games:crawl", _SEEDS[0], _WALKS, _STEPS))
        self.runnable = True
        if self._plays[0].always_won:
            yield Finding("error", "trivial-game", "every first command wins the game")

    def _check_winnable(self) -> Iterator[Finding]:
        if self._plays[0].always_won:
            return
        for seed in _SEEDS:
            own = ask_guest(self._sandbox, list[str] | None, "games:own_solution", seed, seconds=10)
            commands = self._search(seed) if own is None else own
            if commands is None:
                hint = "add `def solve(game)`, which yields the commands that win"
                yield Finding("error", "not-won", "a search found no way to win", hint=hint)
                return
            if finding := self._replay(seed, commands):
                yield finding
                return
            self.solution = self.solution or commands
            if own is None:  # one search is enough
                return

    def _search(self, seed: int) -> list[str] | None:
        try:
            found: list[str] | None = ask_guest(
                self._sandbox, list[str] | None, "game_search:find_win", seed, _SEARCH_STEPS
            )
        except CodeFailed as error:
            if error.failure.kind != "timeout":
                raise
            return None
        return found

    def _replay(self, seed: int, commands: list[str]) -> Finding | None:
        load_program(self._sandbox, {FILE: self._source})  # afresh, so that `solve` has left no trace
        play, again = (ask_guest(self._sandbox, _Play, "games:replay", seed, commands) for _ in range(2))
        self._plays.append(play)
        played = len(play.observations)
        if play.won != again.won or played != len(again.observations):
            hint = "draw only from random.Random(randomSeed), and keep no state outside the game"
            return Finding("error", "not-deterministic", "two replays with the same seed differ", hint=hint)
        if play.won:
            return None
        cause = "it ends without a win"
        if played < len(commands):
            cause = f"command {played + 1}, {commands[played]!r}, is not among the possible actions"
        turns = [
            f"\n> {command}\n{seen:.150}" for command, seen in zip(commands, play.observations, strict=False)
        ]
        message = f"the winning sequence fails when it is replayed with seed {seed}: {cause}"
        return Finding("error", "not-won", message, counterexample={"last turns": "".join(turns[-6:])})

    def _check_spec(self) -> Iterator[Finding]:
        actions = {action for play in self._plays for action in play.actions}
        objects = missing_objects(self._spec, actions.union(*(play.names for play in self._plays)))
        verbs = missing_verbs(self._spec, actions)
        self.matches_spec = not objects and not verbs
        if objects:
            yield Finding(
                "error", "missing-object", f"the spec names {', '.join(objects)}, and play never met them"
            )
        if verbs:
            listed = ", ".join(map(repr, verbs))
            yield Finding(
                "error", "missing-action", f"the spec names {listed}, and no listed command begins so"
            )
