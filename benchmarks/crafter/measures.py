"""Plays the scored seeds, and gives each figure with its 95% interval."""

import random
from pathlib import Path

from worldgen import AlignSettings, PlaySettings, align_environment, play_environment
from worldgen.agent.achievements import geometric_score, success_rates
from worldgen.align.changes import ALIGNMENT_FILE, Alignment
from worldgen.report.intervals import mean
from worldgen.runs import open_run
from worldgen.runs.events import Episode

LEARNING_STEPS = 5600  # as WALL-E 2.0 had


def play(environment, out: Path, **settings) -> list[Episode]:
    score = play_environment(environment, PlaySettings(out=out, **settings))
    if score.skipped:
        raise SystemExit(f"some games were skipped: {score.skipped}")
    return list(open_run(out).events(Episode))


def learn(environment, out: Path, **settings) -> Alignment:
    """Reads the result back, if an earlier call has finished it."""
    if (out / ALIGNMENT_FILE).exists():
        return Alignment.model_validate_json((out / ALIGNMENT_FILE).read_text())
    return align_environment(environment, out, AlignSettings(steps=LEARNING_STEPS, **settings))


def rewards(episodes: list[Episode]) -> list[float]:
    return [episode.total_reward for episode in episodes]


def with_margin(values: list[float]) -> str:
    value, margin = mean(values)
    return f"{value:.1f} ± {margin or 0:.1f}"


def score_with_interval(episodes: list[Episode]) -> str:
    """The interval is a bootstrap over the episodes."""
    records, chance = [episode.achievements for episode in episodes], random.Random(0)
    draws = sorted(
        geometric_score(success_rates(chance.choices(records, k=len(records)))) for _ in range(1000)
    )
    return f"{geometric_score(success_rates(records)):.1f}% ({draws[25]:.1f} to {draws[974]:.1f})"
