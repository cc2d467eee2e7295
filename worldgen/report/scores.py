"""The scores of runs of `play` beside one another, with 95% intervals."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import sqrt
from statistics import NormalDist, fmean, stdev
from typing import NamedTuple

from worldgen.agent.score import Score, counted_steps, episode_return, score
from worldgen.runs import Run
from worldgen.runs.events import Episode

ALL = "all tasks"

_Z = NormalDist().inv_cdf(0.975)
_SETTINGS_SHOWN = ("environment", "split", "policy", "model", "goals", "engine")


class Mean(NamedTuple):
    value: float
    margin: float | None  # None for a single episode


class Cell(NamedTuple):
    episodes: int
    won: int
    success: tuple[float, float]
    steps: Mean
    reward: Mean | None  # where the rewards say more than the wins


class Column(NamedTuple):
    name: str
    about: str
    cells: dict[str, Cell]  # by task type
    totals: Score
    reasons: list[tuple[str, int]]  # for losing, the commonest first


class ScoreTable(NamedTuple):
    tasks: list[str]
    columns: list[Column]


def side_by_side(runs: Mapping[str, Run]) -> ScoreTable:
    columns = [_column(name, run) for name, run in runs.items()]
    tasks = {task for column in columns for task in column.cells} - {ALL}
    return ScoreTable([*sorted(tasks), ALL], columns)


def wilson(won: int, episodes: int) -> tuple[float, float]:
    """Wilson's score interval, which stays honest when all or none are won."""
    centre = (won + _Z**2 / 2) / (episodes + _Z**2)
    margin = _Z * sqrt(won * (episodes - won) / episodes + _Z**2 / 4) / (episodes + _Z**2)
    return max(0.0, centre - margin), min(1.0, centre + margin)


def mean(values: Sequence[float]) -> Mean:
    """Student's interval. From seven values on, a Cornish-Fisher series gives t to within 1%."""
    if (freedom := len(values) - 1) < 1:
        return Mean(fmean(values), None)
    series = _Z + (_Z**3 + _Z) / (4 * freedom) + (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / (96 * freedom**2)
    t = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776, 5: 2.571}.get(freedom, series)
    return Mean(fmean(values), t * stdev(values) / sqrt(len(values)))


def _column(name: str, run: Run) -> Column:
    results: dict[str, list[tuple[bool, int, float]]] = {}
    for episode in run.events(Episode):
        for task in (episode.task_type, ALL) if episode.task_type else (ALL,):
            result = episode.won, counted_steps(run, episode), episode_return(episode)
            results.setdefault(task, []).append(result)
    cells, has_rewards = {}, any(reward != won for won, _, reward in results.get(ALL, ()))
    for task, rows in results.items():
        won, rewards = sum(row[0] for row in rows), [row[2] for row in rows]
        steps = mean([row[1] for row in rows])
        cells[task] = Cell(
            len(rows), won, wilson(won, len(rows)), steps, mean(rewards) if has_rewards else None
        )
    settings, totals = run.started.settings, score(run)
    about = ", ".join(str(settings[key]) for key in _SETTINGS_SHOWN if settings.get(key))
    return Column(name, about, cells, totals, Counter(totals.lost.values()).most_common())
