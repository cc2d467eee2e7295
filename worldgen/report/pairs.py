"""Compares runs task by task. The same tasks are hard for both, so this is sharper than two intervals."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from worldgen.agent.score import can_win, counted_steps, episode_return
from worldgen.report.intervals import Mean, mean, paired_difference
from worldgen.runs import Run
from worldgen.runs.events import Episode


class Pairing(NamedTuple):
    """How the run `name` did against the `baseline`, on the tasks that both played."""

    name: str
    baseline: str
    tasks: int
    unpaired: int  # played by only one of them, and left out
    gained: list[str]  # won by this run alone
    lost: list[str]
    success: tuple[float, float]  # the interval on the difference
    steps: Mean
    reward: Mean | None  # where the rewards say more than the wins
    can_win: bool


class _Result(NamedTuple):
    won: bool
    steps: int
    reward: float


def pairings(runs: Mapping[str, Run]) -> Iterator[Pairing]:
    """Pairs each run with the first earlier one of its environment that shares tasks with it."""
    earlier: dict[str, dict[str, _Result]] = {}
    for name, run in runs.items() if len(runs) > 1 else ():
        results = _results(run)
        alike = (other for other in earlier if _environment(runs[other]) == _environment(run))
        if baseline := next((other for other in alike if earlier[other].keys() & results.keys()), None):
            yield _pairing(name, results, baseline, earlier[baseline], can_win(run))
        earlier[name] = results


def _environment(run: Run) -> object:
    """Two simulators have the same seeds, and nothing else in common."""
    settings = run.started.settings
    return settings.get("environment"), settings.get("environment") == "simulator" and settings.get("program")


def _results(run: Run) -> dict[str, _Result]:
    return {
        episode.game: _Result(episode.won, counted_steps(run, episode), episode_return(episode))
        for episode in run.events(Episode)
    }


def _pairing(
    name: str, new: Mapping[str, _Result], baseline: str, old: Mapping[str, _Result], has_wins: bool
) -> Pairing:
    shared = [(game, new[game], old[game]) for game in new if game in old]
    gained = [game for game, ours, theirs in shared if ours.won > theirs.won]
    lost = [game for game, ours, theirs in shared if ours.won < theirs.won]
    has_rewards = not has_wins or any(result.reward != result.won for _, *both in shared for result in both)
    return Pairing(
        name,
        baseline,
        len(shared),
        len(new.keys() ^ old.keys()),
        gained,
        lost,
        paired_difference(len(gained), len(lost), len(shared)),
        mean([ours.steps - theirs.steps for _, ours, theirs in shared]),
        mean([ours.reward - theirs.reward for _, ours, theirs in shared]) if has_rewards else None,
        has_wins,
    )
