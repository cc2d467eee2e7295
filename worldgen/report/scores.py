"""The scores of runs of `play` beside one another, with 95% intervals."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from worldgen.agent.score import Score, can_win, counted_steps, episode_return, score
from worldgen.report.intervals import Mean, mean, wilson
from worldgen.report.overview import Terms, about, terms
from worldgen.report.pairs import Pairing, pairings
from worldgen.runs import Run
from worldgen.runs.events import Episode

ALL = "all tasks"


class Cell(NamedTuple):
    episodes: int
    won: int
    success: tuple[float, float]
    steps: Mean
    reward: Mean | None  # where the rewards say more than the wins
    random: Mean | None  # the return of random actions, where the run has it


class Column(NamedTuple):
    name: str
    about: str
    cells: dict[str, Cell]  # by task type
    totals: Score
    reasons: list[tuple[str, int]]  # for losing, the commonest first
    method: str  # of planning in a simulator, with the reason
    terms: Terms
    counts_the_limit: bool  # as the steps of an episode that was lost


class ScoreTable(NamedTuple):
    tasks: list[str]
    columns: list[Column]
    pairings: list[Pairing]


def side_by_side(runs: Mapping[str, Run]) -> ScoreTable:
    columns = [_column(name, run) for name, run in runs.items()]
    tasks = {task for column in columns for task in column.cells} - {ALL}
    return ScoreTable([*sorted(tasks), ALL], columns, list(pairings(runs)))


def _column(name: str, run: Run) -> Column:
    results: dict[str, list[tuple[bool, int, float, float | None]]] = {}
    for episode in run.events(Episode):
        for task in (episode.task_type, ALL) if episode.task_type else (ALL,):
            result = episode.won, counted_steps(run, episode), episode_return(episode), episode.random_return
            results.setdefault(task, []).append(result)
    cells = {}
    has_rewards = not can_win(run) or any(reward != won for won, _, reward, _ in results.get(ALL, ()))
    for task, rows in results.items():
        won, rewards = sum(row[0] for row in rows), [row[2] for row in rows]
        steps = mean([row[1] for row in rows])
        chance = [row[3] for row in rows if row[3] is not None]
        returns = mean(rewards) if has_rewards else None, mean(chance) if len(chance) == len(rows) else None
        cells[task] = Cell(len(rows), won, wilson(won, len(rows)), steps, *returns)
    settings, totals = run.started.settings, score(run)
    method = f"{settings['method']}, since {settings['why']}" if "method" in settings else ""
    reasons = Counter(totals.lost.values()).most_common()
    return Column(name, about(run), cells, totals, reasons, method, terms(run), "max_steps" in settings)
