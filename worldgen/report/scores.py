"""The scores of runs of `play` beside one another, with 95% intervals."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from worldgen.agent.score import Score, counted_steps, episode_return, score
from worldgen.report.intervals import Mean, mean, wilson
from worldgen.report.pairs import Pairing, pairings
from worldgen.runs import Run
from worldgen.runs.events import Episode

ALL = "all tasks"

_SETTINGS_SHOWN = ("environment", "split", "policy", "model", "goals", "engine")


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
    pairings: list[Pairing]


def side_by_side(runs: Mapping[str, Run]) -> ScoreTable:
    columns = [_column(name, run) for name, run in runs.items()]
    tasks = {task for column in columns for task in column.cells} - {ALL}
    return ScoreTable([*sorted(tasks), ALL], columns, list(pairings(runs)))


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
    shown = [str(settings[key]) for key in _SETTINGS_SHOWN if settings.get(key)]
    shown += [f"--no-{name}" for name in ("overrule", "suggest") if settings.get(name) is False]
    about = ", ".join(shown + ["own prompt"] * bool(settings.get("prompt")))
    return Column(name, about, cells, totals, Counter(totals.lost.values()).most_common())
