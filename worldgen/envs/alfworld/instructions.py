"""The instructions that ALFRED's crowd workers wrote, in place of a game's templated task."""

from dataclasses import dataclass
from pathlib import Path

from worldgen.envs.alfworld.adapter import TASK_PREFIX
from worldgen.envs.alfworld.game import AlfworldGame, Turn
from worldgen.envs.alfworld.game_file import TASK_FILE, read_json_object
from worldgen.errors import InputError


def instructions_for(game: Path) -> list[str]:
    """Each on one line. Generated games have none."""
    path = game.with_name(TASK_FILE)
    try:
        notes = read_json_object(path).get("turk_annotations", {}).get("anns", [])
        return [text for note in notes if (text := " ".join(note["task_desc"].split()))]
    except (AttributeError, KeyError, TypeError):
        raise InputError(f"{path}: expected a task_desc in each of turk_annotations.anns") from None


@dataclass(frozen=True)
class Instructed:
    game: AlfworldGame
    instruction: str

    def reset(self) -> Turn:
        turn = self.game.reset()
        room = turn.observation.partition(TASK_PREFIX)[0]
        return turn._replace(observation=f"{room}{TASK_PREFIX} {self.instruction}")

    def step(self, command: str) -> Turn:
        return self.game.step(command)
