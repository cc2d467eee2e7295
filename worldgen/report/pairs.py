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
    digest: str


def pairings(runs: Mapping[str, Run]) -> Iterator[Pairing]:
    """Pairs each run with the first earlier one of its environment that shares tasks with it."""
    earlier: dict[str, dict[str, _Result]] = {}
    for name, run in runs.items() if len(runs) > 1 else ():
        results = _results(run)
        alike = (other for other in earlier if _environment(runs[other]) == _environment(run))
        if baseline := next((other for other in alike if _shared(results, earlier[other])), None):
            yield _pairing(name, results, baseline, earlier[baseline], can_win(run))
        earlier[name] = results


def _environment(run: Run) -> object:
    """Tasks of one name are not the same under other rules. Gymnasium's `program` only plans."""
    settings = run.started.settings
    rules = ["rules", "domain", *["program"] * (settings.get("environment") in ("simulator", "game"))]
    return [settings.get(name) for name in ("environment", *rules)]


def _shared(new: Mapping[str, _Result], old: Mapping[str, _Result]) -> list[str]:
    """Release 0.1 logged no digest of a task."""
    return [game for game in new if game in old and len({new[game].digest, old[game].digest} - {""}) < 2]


def _results(run: Run) -> dict[str, _Result]:
    return {
        episode.game: _Result(
            episode.won, counted_steps(run, episode), episode_return(episode), episode.digest
        )
        for episode in run.events(Episode)
    }


def _pairing(
    name: str, new: Mapping[str, _Result], baseline: str, old: Mapping[str, _Result], has_wins: bool
) -> Pairing:
    shared = [(game, new[game], old[game]) for game in _shared(new, old)]
    gained = [game for game, ours, theirs in shared if ours.won > theirs.won]
    lost = [game for game, ours, theirs in shared if ours.won < theirs.won]
    has_rewards = not has_wins or any(result.reward != result.won for _, *both in shared for result in both)
    return Pairing(
        name,
        baseline,
        len(shared),
        len(new) + len(old) - 2 * len(shared),
        gained,
        lost,
        paired_difference(len(gained), len(lost), len(shared)),
        mean([ours.steps - theirs.steps for _, ours, theirs in shared]),
        mean([ours.reward - theirs.reward for _, ours, theirs in shared]) if has_rewards else None,
        has_wins,
    )
