"""The episodes that the page lets a reader step through, as plain data for its script."""

import base64
import gzip
import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from worldgen.agent.score import can_win, episode_return
from worldgen.report.overview import terms
from worldgen.runs import Run
from worldgen.runs.events import Decision, Episode

ROOM = 16_000_000  # characters, for the steps of all the runs
_MISSES = 20  # episodes in a row that do not fit, after which the room counts as full


class EpisodeSample(NamedTuple):
    total: int
    episodes: list[dict[str, Any]]
    is_full: bool  # the page's size, and no flag, is what left some out


def samples(runs: Mapping[str, Run], most: int, game: str) -> dict[str, EpisodeSample]:
    """Each run gets an equal share of the room that those before it have left."""
    found, room = {}, ROOM
    for at, (name, run) in enumerate(runs.items()):
        sample = _sampled(run, most, game, room // (len(runs) - at))
        room -= _size(sample.episodes)
        if sample.total:
            found[name] = sample
    return found


def _sampled(run: Run, most: int, game: str, room: int) -> EpisodeSample:
    """Of too many, the first that were lost get up to half of the places, or all that the others leave."""
    everything = [(episode.game, episode.won) for episode in run.events(Episode)]
    outcomes = [won for name, won in everything if game in name]
    places = {False: min(outcomes.count(False), max((most + 1) // 2, most - outcomes.count(True)))}
    places[True] = most - places[False]
    share = room // max(1, min(most, len(outcomes)))
    kept, misses, is_full = [], 0, False
    for number, episode in enumerate(run.events(Episode), 1):
        if game not in episode.game or not places[episode.won]:
            continue
        told = _episode(run, episode) | {"number": number}
        if _size(told) > share:  # plain steps show with no delay, so they are packed only where they must be
            told["steps"] = base64.b64encode(
                gzip.compress(json.dumps(told["steps"]).encode(), mtime=0)
            ).decode()
        if (size := _size(told)) <= room:
            kept.append(told)
            places[episode.won] -= 1
            room, misses = room - size, 0
        else:
            is_full, misses = True, misses + 1
        if misses == _MISSES:
            break
    return EpisodeSample(len(everything), kept, is_full)


def _episode(run: Run, episode: Episode) -> dict[str, Any]:
    steps, words = [*map(_step, episode.steps)], terms(run)
    told = episode.model_dump(include={"game", "task_type", "last_observation", "reason", "achievements"})
    if can_win(run):
        told |= {"won": episode.won, "outcome": words.won if episode.won else words.lost}
    else:
        told["outcome"] = f"return {episode_return(episode):.5g}"
    marks = sorted({mark for step in steps for mark in step.get("marks", ())})
    return told | {"length": len(steps), "marks": marks, "steps": steps}


def _step(step: Decision) -> dict[str, Any]:
    """Without the prompts, each of which repeats the whole episode."""
    unshown = {"calls", "action", "effects", "summary", "refused", "overruled"}
    told = step.model_dump(exclude_defaults=True, exclude=unshown)
    marks = {
        "overruled": step.overruled,
        "vetoed": step.vetoes,
        "off plan": step.calls and step.plan and step.plan[0] != step.command,
        "refused": step.refused,
    }
    extras = {
        "marks": [mark for mark in marks if marks[mark]],
        "replies": [call.reply for call in step.calls],
    }
    return told | {name: value for name, value in extras.items() if value}


def _size(value: object) -> int:
    """As the page holds it, with markup's own characters escaped."""
    text = json.dumps(value, separators=(",", ":"))
    return len(text) + 5 * sum(map(text.count, "<>&'"))
