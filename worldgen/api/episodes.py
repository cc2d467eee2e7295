"""Playing many games into one run, in any environment."""

import logging
import re
from collections.abc import Callable, Mapping
from itertools import count
from pathlib import Path
from typing import Any

from worldgen.agent.score import Score, can_win, score
from worldgen.api.inputs import require_same_task, task_digest
from worldgen.batch import Failed, Pool, Progress, run_batch
from worldgen.envs.environment import BaseEnvironment, Task
from worldgen.errors import InputError, WorldgenError
from worldgen.runs import open_run
from worldgen.runs.events import Episode, ModelCall, Record, Skipped, Started
from worldgen.runs.ledger import Ledger
from worldgen.runs.writing import differences, started_or_resumed

_logger = logging.getLogger(__name__)


def play_into_run(
    pool: Pool,
    player: Callable[[tuple[Task, list[ModelCall]]], Episode],
    games: Mapping[str, Task],
    started: Started,
    out: Path,
    progress: Callable[[Progress], None] = lambda progress: None,
) -> Score:
    """Plays those of the named games that the run `out` lacks. One that `player` fails on is skipped.

    The player gets each game with the model calls of earlier tries at it.
    """
    with started_or_resumed(out, started) as run:
        ledger = Ledger(run.folder)
        ledger.settle_all(run)
        waiting = {name: (game, list[ModelCall]()) for name, game in games.items()}
        for event in run.events(Record):
            if isinstance(event, Episode) and event.game in waiting:
                require_same_task(event, waiting.pop(event.game)[0], out)
            elif isinstance(event, ModelCall) and event.game in waiting:
                waiting[event.game][1].append(event)
        if not waiting:
            _logger.warning("%s is finished already; to play afresh, remove it or choose another", out)
        tracker = Progress(len(games), len(games) - len(waiting))

        def keep(name: str, result: Episode | Failed) -> None:
            if isinstance(result, Failed):
                run.append(Skipped(item=name, reason=result.reason))
                progress(tracker.advance(f"skipped {name}: {result.reason}", failed=True))
            else:
                planned = started.planned if started.planned != run.started.planned else None
                run.append(result.model_copy(update={"digest": task_digest(games[name]), "planned": planned}))
                ledger.settle(run, name, result.calls)
                news = f"won in {len(result.steps)} steps" if result.won else f"lost: {result.reason}"
                news = f"{news}; " * can_win(run) + f"return {result.total_reward:g}"
                tokens = sum(call.tokens for call in result.calls)
                progress(tracker.advance(f"{name}: {news}", tokens=tokens))

        try:
            run_batch(pool, player, waiting.items(), keep)
        except (KeyboardInterrupt, WorldgenError, OSError) as stop:
            if tracker.done:
                stop.add_note(f"The {tracker.done:,} finished games are in {out}; the same command goes on.")
            raise
        finally:
            ledger.settle_all(run)
        result = score(run, games)
    for warning in result.warnings:
        _logger.warning("%s", warning)
    if not result.episodes:
        raise InputError(f"no game could be played: {next(iter(result.skipped.values()), 'there is none')}")
    return result


def text_settings(environment: BaseEnvironment) -> dict[str, Any]:
    """Returns what export and the report need to know of an environment, so that they need not load it."""
    adapter = environment.adapter()
    settings: dict[str, Any] = {"instructions": adapter.instructions}
    if environment.has_goal:
        settings["max_steps"] = environment.max_steps
    if not environment.can_win:
        settings["can_win"] = False
    if environment.has_rules:
        settings["kind_level"] = sorted(adapter.vocabulary.kind_level)
    return settings


def default_folder(name: str, games: Mapping[str, object], started: Started) -> Path:
    """runs/NAME, runs/NAME-2, ...: the first that is new, or that holds this same run unfinished."""
    name = re.sub(r"[^\w-]", "-", name)
    folders = (Path("runs", f"{name}-{number}" if number > 1 else name) for number in count(1))
    return next(folder for folder in folders if not folder.exists() or _is_unfinished(folder, games, started))


def _is_unfinished(folder: Path, games: Mapping[str, object], started: Started) -> bool:
    try:
        run = open_run(folder)
        if differences(run.started, started):
            return False
        tried = {episode.game for episode in run.events(Episode)} | {
            item.item for item in run.events(Skipped)
        }
    except WorldgenError:
        return False
    return not games.keys() <= tried
