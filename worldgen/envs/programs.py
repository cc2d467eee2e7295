"""What the environments whose world is a program have in common: a sandbox, and an adapter with no facts."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from worldgen.envs.adapter import Scene, Vocabulary
from worldgen.errors import InputError
from worldgen.files import Location, read_text
from worldgen.sandboxing import load_program, program_errors, start_sandbox
from worldgen.world import open_world
from worldgen.world.folder import MAIN_FILES, WorldKind
from worldgen_planner import Domain, Step
from worldgen_sandbox import Sandbox

REFUSAL = "That is not possible now."


class Program:
    """A world's simulator or game. Each process that asks for the sandbox starts its own."""

    def __init__(self, world: Location, kind: WorldKind, backend: str | None) -> None:
        path = Path(world)
        self.source = read_text(path) if path.is_file() else open_world(path).source(kind)
        self.digest = hashlib.sha256(self.source.encode()).hexdigest()[:16]
        self._file, self._backend = MAIN_FILES[kind], backend
        self._sandbox: Sandbox | None = None

    @contextmanager
    def running(self) -> Iterator[Sandbox]:
        """Yields the sandbox that holds the program. If the program fails, InputError says where."""
        try:
            with program_errors(self._file):
                if self._sandbox is None:
                    self._sandbox = start_sandbox(self._backend)
                    load_program(self._sandbox, {self._file: self.source})
                yield self._sandbox
        except InputError as error:
            error.stops_batch = True  # every task runs the same program
            raise

    def close(self) -> None:
        if self._sandbox:
            self._sandbox.close()
        self._sandbox = None

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_sandbox": None}


class FactlessAdapter:
    """Reads only whether a command was refused. Any line of a model's reply may be a command."""

    vocabulary = Vocabulary(Domain("program", {}, {}, {}, {}, {}))

    def __init__(self, instructions: str, idle_command: str) -> None:
        self.instructions, self.idle_command = instructions, idle_command

    def observe(self, observation: str, command: str | None) -> Scene:
        return Scene({}, frozenset(), (), outcome="refused" if observation.startswith(REFUSAL) else "done")

    def command_for(self, step: Step) -> str:
        return str(step)

    def step_for(self, command: str) -> Step | None:
        return None

    def commands_in(self, text: str) -> list[str]:
        lines = (line.strip(" >`").removeprefix("Action:").strip(" `") for line in text.splitlines())
        return [line for line in lines if line]

    def look_at(self, place: str) -> str:
        return self.idle_command
