"""Sums up the episodes of a run."""

from collections import Counter, defaultdict
from collections.abc import Container
from pathlib import Path

from pydantic import BaseModel

from worldgen.runs import Run
from worldgen.runs.events import Episode, Skipped

_FIRST_MAX_STEPS = 50  # of the runs that release 0.1 stored without saying


class Tally(BaseModel):
    """The totals and means of some episodes."""

    episodes: int
    won: int
    mean_steps: float  # a lost episode counts as the most steps allowed
    invalid_actions: int
    overrules: int
    model_calls: int
    tokens: int
    mean_return: float = 0  # of the sum of an episode's rewards
    vetoes: int = 0
    unusable_replies: int = 0


class Score(Tally):
    """How an agent did on some games: in all, and by task type."""

    by_task: dict[str, Tally]
    lost: dict[str, str]  # each game's reason
    skipped: dict[str, str]  # the games that could not be opened
    run: Path


def score(run: Run, games: Container[str] | None = None) -> Score:
    """Scores the named games, or all of them."""
    sums: dict[str, Counter[str]] = {}
    returns: dict[str, float] = defaultdict(float)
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
            vetoes=sum(len(step.vetoes) for step in episode.steps),
            unusable_replies=sum(step.unusable_replies for step in episode.steps),
        )
        returns[episode.task_type] += episode_return(episode)
        if not episode.won:
            lost[episode.game] = episode.reason
    total = _tally(sum(sums.values(), Counter[str]()), sum(returns.values()))
    by_task = {name: _tally(sums[name], returns[name]) for name in sorted(sums)}
    return Score(**total.model_dump(), by_task=by_task, lost=lost, skipped=skipped, run=run.folder)


def counted_steps(run: Run, episode: Episode) -> int:
    """A lost game counts as the most steps allowed, unless it is judged by its rewards."""
    limit = run.started.settings.get("max_steps", _FIRST_MAX_STEPS if episode.total_reward is None else None)
    return len(episode.steps) if episode.won or limit is None else int(limit)


def episode_return(episode: Episode) -> float:
    """Release 0.1 logged no reward in the games whose only reward is 1 for the win."""
    return float(episode.won) if episode.total_reward is None else episode.total_reward


def _tally(sums: Counter[str], total_return: float) -> Tally:
    counts = {name: sums[name] for name in Tally.model_fields if not name.startswith("mean_")}
    episodes = max(1, sums["episodes"])
    return Tally(**counts, mean_steps=round(sums["steps"] / episodes, 2), mean_return=total_return / episodes)
