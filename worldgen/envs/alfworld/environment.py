"""ALFWorld as an environment: its splits as tasks, on either engine, with either wording of the goal."""

import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, get_args

from worldgen.envs.alfworld.adapter import AlfworldAdapter, task_in
from worldgen.envs.alfworld.data import EVALUATION_SPLITS, TASK_TYPES, data_folder, split_name
from worldgen.envs.alfworld.engines import open_game, require_engine
from worldgen.envs.alfworld.finding import find_games
from worldgen.envs.alfworld.game import AlfworldGame, Engine, Turn
from worldgen.envs.alfworld.goals import read_chore
from worldgen.envs.alfworld.instructions import Instructed, instructions_for
from worldgen.envs.alfworld.task_reader import TaskReader
from worldgen.envs.alfworld.wording import learn_wording
from worldgen.envs.environment import BaseEnvironment, Feedback, Task
from worldgen.errors import InputError, WorldgenError
from worldgen.files import Location, write_whole
from worldgen.world import World, shipped_world
from worldgen.world.folder import WORDING_FILE

if TYPE_CHECKING:
    from worldgen.llm import Client

Goals: TypeAlias = Literal["template", "human"]

_AUTHORS = "Shridhar et al., MIT licence"
_logger = logging.getLogger(__name__)


class AlfworldEnvironment(BaseEnvironment):
    name = "alfworld"
    max_steps = 50
    default_split = "valid_unseen"
    quiet_episodes = 3 * len(TASK_TYPES)
    is_learned_by_kind = True
    credit = f" in ALFWorld's format ({_AUTHORS})"

    def __init__(
        self,
        data: Location | None = None,
        engine: Engine = "native",
        goals: Goals = "template",
        offer_download: bool = False,
    ) -> None:
        require_engine(engine)
        if goals not in get_args(Goals):
            raise InputError(f"there are no goals called {goals!r}; choose template or human")
        self._data, self._engine, self._goals, self._offer_download = data, engine, goals, offer_download
        self.world = shipped_world("household").folder

    def tasks(self, split: str) -> list[Task]:
        is_scored = split_name(split) in EVALUATION_SPLITS
        return [
            Task(entry.name, entry.task_type, is_scored, entry.path, group_of(entry.name))
            for entry in find_games(self._data, split, offer_download=self._offer_download)
        ]

    def open(self, task: Task) -> "RewardedGame":
        path: Path = task.data
        game = open_game(path, self._engine)
        if self._goals == "template":
            return RewardedGame(game)
        if not (instructions := instructions_for(path)):
            raise InputError(f"{path.parent} holds no instruction that a person wrote")
        return RewardedGame(Instructed(game, instructions[0]))

    def adapter(self) -> AlfworldAdapter:
        return AlfworldAdapter()

    def adapter_for(self, world: World, client: "Client | None") -> AlfworldAdapter:
        reader = TaskReader(world, world.knowledge().priors.keys(), client)
        return AlfworldAdapter(reader, reader.calls)

    def settings(self, split: str) -> dict[str, Any]:
        return {
            "environment": self.name,
            "data": str(data_folder(self._data).resolve()),  # games of the same names may follow other rules
            "split": split_name(split),
            "engine": self._engine,
            "goals": self._goals,
        }

    def learn_wording(self, world: World, tasks: Sequence[Task]) -> None:
        """Labels each crowd worker's instruction with the task that the game itself sets."""
        examples = []
        for task in tasks:
            try:
                if sentences := instructions_for(task.data):
                    chore = read_chore(task_in(open_game(task.data).reset().observation))
                    examples += [(sentence, chore) for sentence in sentences if chore]
            except WorldgenError as error:
                _logger.warning("skipped: %s", error)
        if examples:
            credit = f"Counted in {len(examples)} instructions by ALFRED's crowd workers ({_AUTHORS})."
            wording = learn_wording(examples, credit).model_dump()
            write_whole(world.folder / WORDING_FILE, json.dumps(wording, indent=0, sort_keys=True) + "\n")


def group_of(game: str) -> str:
    """The trials of one task share its room and its goal."""
    return game.rpartition("/trial_")[0]


@dataclass(frozen=True)
class RewardedGame:
    """Gives a reward of 1 for the win, as ALFWorld does, and keeps the admissible commands from the agent."""

    game: AlfworldGame

    def reset(self) -> Feedback:
        return _feedback(self.game.reset())

    def step(self, command: str) -> Feedback:
        return _feedback(self.game.step(command))


def _feedback(turn: Turn) -> Feedback:
    return Feedback(turn.observation, float(turn.won), turn.won, turn.won)
