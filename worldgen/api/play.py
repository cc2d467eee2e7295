"""Playing many ALFWorld games, into a run."""

import hashlib
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

from worldgen.agent.episode import play_episode
from worldgen.agent.loop import Agent
from worldgen.agent.rules import Rules, load_rules
from worldgen.agent.score import Score, score
from worldgen.api.agent import PolicyName, household, make_policy
from worldgen.api.games import find_games, open_game
from worldgen.batch import run_batch
from worldgen.envs.alfworld.adapter import AlfworldAdapter
from worldgen.envs.alfworld.data import EVALUATION_SPLITS, GameEntry, split_name
from worldgen.envs.alfworld.game import Engine
from worldgen.envs.alfworld.official import require_official_engine
from worldgen.errors import InputError, WorldgenError
from worldgen.files import unused_path
from worldgen.runs import Run, open_run, start_run
from worldgen.runs.events import Episode, Skipped, Started
from worldgen.runs.log import LOG_NAME
from worldgen_planner import write_domain

if TYPE_CHECKING:
    from worldgen.llm import ModelSettings


def play(
    data: str | os.PathLike[str] | None = None,
    split: str = "valid_unseen",
    *,
    policy: PolicyName = "planner",
    world: str | os.PathLike[str] | None = None,
    model: "ModelSettings | None" = None,
    overrule: bool = True,
    engine: Engine = "native",
    limit: int | None = None,
    workers: int = 1,
    out: str | os.PathLike[str] | None = None,
    progress: Callable[[Episode | Skipped, int, int], None] = lambda result, done, total: None,
) -> Score:
    """Plays each game of a split once, into the run `out`, which it resumes if it exists.

    `limit` takes games from each task type in turn. `progress` gets each result, its number and the total.
    """
    games = _across_task_types(find_games(data, split))[:limit]
    rules = load_rules(household(world), AlfworldAdapter.vocabulary)
    make_policy(policy, model, overrule)  # a missing model is one error, not one for each game
    if engine == "official":
        require_official_engine()
    settings = {
        "environment": "alfworld",
        "instructions": AlfworldAdapter.instructions,
        "split": split_name(split),
        "policy": policy,
        "overrule": overrule,
        "model": model.model if model and policy != "planner" else None,
        "engine": engine,
        "world": _fingerprint(rules),
    }
    started = Started(kind="play", evaluation=split_name(split) in EVALUATION_SPLITS, settings=settings)
    run = _started_or_resumed(Path(out) if out else unused_path(Path("runs", f"{policy}-{split}")), started)
    finished = {episode.game for episode in run.events(Episode)}
    waiting = [game for game in games if game.name not in finished]
    try:
        results = run_batch(_Player(rules, policy, model, overrule, engine), waiting, workers)
        for done, result in enumerate(results, len(games) - len(waiting) + 1):
            run.append(result)
            progress(result, done, len(games))
    except (KeyboardInterrupt, WorldgenError) as stop:
        stop.add_note(f"Finished episodes are kept; to go on, run the same command with --out {run.folder}")
        raise
    return score(run, {game.name for game in games})


@dataclass(frozen=True)
class _Player:
    rules: Rules
    policy: PolicyName
    model: "ModelSettings | None"
    overrule: bool
    engine: Engine

    @cached_property
    def _agent(self) -> Agent:
        return Agent(AlfworldAdapter(), self.rules, make_policy(self.policy, self.model, self.overrule))

    def __call__(self, entry: GameEntry) -> Episode | Skipped:
        try:
            game = open_game(entry.path, self.engine)
            game.reset()
        except WorldgenError as error:
            return Skipped(item=entry.name, reason=str(error))
        return play_episode(self._agent, game, entry.name, entry.task_type)


def _across_task_types(games: Sequence[GameEntry]) -> list[GameEntry]:
    by_type: dict[str, list[GameEntry]] = {}
    for game in games:
        by_type.setdefault(game.task_type, []).append(game)
    return [game for turn in zip_longest(*by_type.values()) for game in turn if game]


def _fingerprint(rules: Rules) -> str:
    return hashlib.sha256(
        (write_domain(rules.domain) + rules.knowledge.model_dump_json()).encode()
    ).hexdigest()[:16]


def _started_or_resumed(folder: Path, started: Started) -> Run:
    if not (folder / LOG_NAME).exists():
        return start_run(folder, started)
    run = open_run(folder)
    if changed := [
        name for name, value in started.settings.items() if run.started.settings.get(name) != value
    ]:
        raise InputError(f"{folder} holds a run with another {changed[0]}; choose another folder")
    return run
