"""A generated text game as an environment. The agent looks ahead in a second copy of the game's program."""

from collections.abc import Sequence
from typing import Any

from worldgen.envs.environment import BaseEnvironment, Feedback, Task
from worldgen.envs.programs import REFUSAL, FactlessAdapter, Program
from worldgen.files import Location
from worldgen.sandboxing import ask_guest
from worldgen.world.turns import GameTurn

HELP = "help"

_SEARCH_STEPS = 30_000
_INSTRUCTIONS = f"""\
You are playing a text game, whose first message gives the task. "{HELP}" lists the possible commands.
"{REFUSAL}" means that the command was refused."""


class TextGameEnvironment(BaseEnvironment):
    """A task is one of the game's variations, by its seed."""

    name = default_split = "game"
    has_rules = False

    def __init__(self, world: Location, seeds: range, max_steps: int, sandbox: str | None) -> None:
        self.world, self._seeds, self.max_steps = world, seeds, max_steps
        # Two sandboxes, since a search in the one would disturb the random numbers of the game in the other.
        self._played, self._searched = Program(world, "game", sandbox), Program(world, "game", sandbox)

    def tasks(self, split: str) -> list[Task]:
        return [Task(f"seed {seed}", "game", data=seed) for seed in self._seeds]

    def open(self, task: Task) -> "_SandboxedGame":
        return _SandboxedGame(self._played, task.data)

    def adapter(self) -> FactlessAdapter:
        return FactlessAdapter(_INSTRUCTIONS, HELP)

    def controller(self, task: Task) -> "_GameController":
        return _GameController(self._searched, task.data)

    def settings(self, split: str) -> dict[str, Any]:
        return {"environment": self.name, "program": self._played.digest, "foresight": True}

    def close(self) -> None:
        self._played.close()
        self._searched.close()


class _SandboxedGame:
    def __init__(self, program: Program, seed: int) -> None:
        self._program, self._seed = program, seed

    def reset(self) -> Feedback:
        self._turn = turn = self._ask("games:start", self._seed)
        return Feedback(f"{turn.observation}\n\n{turn.task}", 0.0, turn.over, turn.won)

    def step(self, command: str) -> Feedback:
        before = self._turn
        if command not in before.actions:
            return Feedback("\n".join(sorted(before.actions)) if command == HELP else REFUSAL)
        self._turn = turn = self._ask("games:step", command)
        return Feedback(turn.observation, turn.score - before.score, turn.over, turn.won)

    def _ask(self, target: str, argument: object) -> GameTurn:
        with self._program.running() as sandbox:
            turn: GameTurn = ask_guest(sandbox, GameTurn, target, argument)
        return turn


class _GameController:
    def __init__(self, program: Program, seed: int) -> None:
        self._program, self._seed = program, seed
        self._plan: list[str] = []

    def plan(self, observation: str, commands: Sequence[str]) -> list[str]:
        if commands and self._plan[:1] == [commands[-1]]:
            self._plan = self._plan[1:]
        with self._program.running() as sandbox:
            arguments = self._seed, list(commands), self._plan, _SEARCH_STEPS
            plan: list[str] = ask_guest(sandbox, list[str], "game_search:way_on", *arguments, seconds=300)
        self._plan = plan
        return plan

    def veto(self, command: str, commands: Sequence[str]) -> str:
        with self._program.running() as sandbox:
            possible: list[str] = ask_guest(
                sandbox, list[str], "game_search:possible", self._seed, list(commands)
            )
        return "" if command in (*possible, HELP) else "that is not possible now"
