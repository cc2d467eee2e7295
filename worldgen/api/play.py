"""Playing many ALFWorld games, into a run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

from worldgen.agent.episode import play_episode
from worldgen.agent.loop import Agent
from worldgen.agent.score import Score
from worldgen.api.agent import AgentSettings, Goals, PolicyName, model_for
from worldgen.api.episodes import default_folder, play_into_run
from worldgen.api.games import find_games, open_game
from worldgen.batch import Progress, open_pool, with_shared_budget
from worldgen.envs.alfworld.data import EVALUATION_SPLITS, GameEntry, data_folder, split_name
from worldgen.envs.alfworld.game import Engine
from worldgen.envs.alfworld.official import require_official_engine
from worldgen.errors import InputError
from worldgen.files import Location
from worldgen.runs.events import Episode, Started

if TYPE_CHECKING:
    from worldgen.llm import ModelSettings


def play(
    data: Location | None = None,
    split: str = "valid_unseen",
    *,
    policy: PolicyName = "planner",
    world: Location | None = None,
    model: "ModelSettings | str | None" = None,
    overrule: bool = True,
    goals: Goals = "template",
    examples: Location | None = None,
    sandbox: str | None = None,
    engine: Engine = "native",
    limit: int | None = None,
    workers: int | None = None,
    ray: str | None = None,
    out: Location | None = None,
    offer_download: bool = False,
    progress: Callable[[Progress], None] = lambda progress: None,
) -> Score:
    """Plays each game of a split once, into the run `out`, which it resumes if it exists.

    The games are those of `find_games`, and the agent is that of `load_agent`. `limit` takes games from each
    task type in turn. `workers` are processes, or tasks on the Ray cluster at the address `ray`; they share
    the model's budget. A game that cannot be played is skipped, and named in the score.

    Raises InputError for bad input or set-up, and LimitError when a budget is spent.
    """
    if limit is not None and limit < 1:
        raise InputError(f"the limit must be at least 1 game, not {limit}")
    if engine == "official":
        require_official_engine()
    elif engine != "native":
        raise InputError(f"there is no engine called {engine!r}; choose native or official")
    model = model_for(policy, model)
    agent = AgentSettings(policy, world, model, overrule, goals, examples, sandbox)
    split = split_name(split)
    settings = {
        "environment": "alfworld",
        "data": str(data_folder(data).resolve()),  # games of the same names may follow other rules
        "split": split,
        "engine": engine,
        **agent.recorded(),
    }
    started = Started(kind="play", evaluation=split in EVALUATION_SPLITS, settings=settings)
    found = _across_task_types(find_games(data, split, offer_download=offer_download))
    games = {game.name: game for game in found[:limit]}
    folder = Path(out) if out else default_folder(f"{policy}-{split}", games, started)
    with open_pool(workers, ray) as pool:
        player = _Player(replace(agent, model=model and with_shared_budget(model, pool)), engine)
        return play_into_run(pool, player, games, started, folder, progress=progress)


@dataclass(frozen=True)
class _Player:
    settings: AgentSettings
    engine: Engine

    @cached_property
    def _agent(self) -> Agent:
        return self.settings.build()

    def __call__(self, entry: GameEntry) -> Episode:
        game = self.settings.instructed(open_game(entry.path, self.engine), entry.path)
        return play_episode(self._agent, game, entry.name, entry.task_type)


def _across_task_types(games: Sequence[GameEntry]) -> list[GameEntry]:
    by_type: dict[str, list[GameEntry]] = {}
    for game in games:
        by_type.setdefault(game.task_type, []).append(game)
    return [game for turn in zip_longest(*by_type.values()) for game in turn if game]
