"""The episodes that the page lets a reader step through, as plain data for its script."""

from typing import Any, NamedTuple

from worldgen.agent.score import can_win
from worldgen.runs import Run
from worldgen.runs.events import Decision, Episode


class EpisodeSample(NamedTuple):
    total: int
    episodes: list[dict[str, Any]]


def sampled(run: Run, most: int) -> EpisodeSample:
    """Of too many, the first that were lost get up to half of the room, or all that the others leave."""
    outcomes = [episode.won for episode in run.events(Episode)]
    room = {False: min(outcomes.count(False), max((most + 1) // 2, most - outcomes.count(True)))}
    room[True] = most - room[False]
    kept = []
    for episode in run.events(Episode):
        if room[episode.won]:
            room[episode.won] -= 1
            told = episode.model_dump(exclude={"event", "steps", *["won"] * (not can_win(run))})
            kept.append({**told, "steps": [*map(_step, episode.steps)]})
    return EpisodeSample(len(outcomes), kept)


def _step(step: Decision) -> dict[str, Any]:
    """Without the prompts, each of which repeats the whole episode."""
    replies = {"replies": [call.reply for call in step.calls]} if step.calls else {}
    return step.model_dump(exclude_defaults=True, exclude={"calls", "action", "effects", "summary"}) | replies
