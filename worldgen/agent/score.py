"""Sums up the episodes of a run."""

from collections import Counter
from collections.abc import Container
from pathlib import Path

from pydantic import BaseModel

from worldgen.agent.episode import MAX_STEPS
from worldgen.runs import Run
from worldgen.runs.events import Episode, Skipped


class Tally(BaseModel):
    episodes: int
    won: int
    mean_steps: float  # a lost episode counts as the most steps allowed
    invalid_actions: int
    overrules: int
    model_calls: int
    tokens: int


class Score(Tally):
    """How an agent did on some games: in all, and by task type."""

    by_task: dict[str, Tally]
    lost: dict[str, str]  # each game's reason
    skipped: dict[str, str]  # the games that could not be opened
    run: Path


def score(run: Run, games: Container[str] | None = None) -> Score:
    """Of the named games, or of all."""
    sums: dict[str, Counter[str]] = {}
    lost: dict[str, str] = {}
    skipped = {item.item: item.reason for item in run.events(Skipped) if games is None or item.item in games}
    for episode in run.events(Episode):
        if games is not None and episode.game not in games:
            continue
        skipped.pop(episode.game, None)
        calls = [call for step in episode.steps for call in step.calls]
        sums.setdefault(episode.task_type, Counter()).update(
            episodes=1,
            won=int(episode.won),
            steps=counted_steps(run, episode),
            invalid_actions=sum(step.refused for step in episode.steps),
            overrules=sum(step.overruled for step in episode.steps),
            model_calls=len(calls),
            tokens=sum(call.tokens for call in calls),
        )
        if not episode.won:
            lost[episode.game] = episode.reason
    total = _tally(sum(sums.values(), Counter[str]()))
    by_task = {name: _tally(sums[name]) for name in sorted(sums)}
    return Score(**total.model_dump(), by_task=by_task, lost=lost, skipped=skipped, run=run.folder)


def counted_steps(run: Run, episode: Episode) -> int:
    """A lost game counts as the most steps allowed, unless it is judged by its rewards."""
    if episode.won or episode.total_reward is not None:
        return len(episode.steps)
    return int(run.started.settings.get("max_steps", MAX_STEPS))


def _tally(sums: Counter[str]) -> Tally:
    counts = {name: sums[name] for name in Tally.model_fields if name != "mean_steps"}
    return Tally(**counts, mean_steps=round(sums["steps"] / max(1, sums["episodes"]), 2))
