"""What a run of `align` learned, and how its surprises and wins went."""

from statistics import fmean
from typing import NamedTuple

from worldgen.align.changes import ALIGNMENT_FILE, Alignment
from worldgen.files import read_record
from worldgen.runs import Run
from worldgen.runs.events import Episode
from worldgen.world import world_of

WINDOW = 6


class Point(NamedTuple):
    game: str
    won: bool
    surprises: int
    recent_wins: float  # the share of the latest WINDOW episodes


class Learning(NamedTuple):
    curve: list[Point]
    alignment: Alignment | None  # None if the run was stopped, or has been taken out of its world
    window: int = WINDOW


def learning(run: Run) -> Learning:
    curve: list[Point] = []
    for episode in run.events(Episode):
        recent = [*(point.won for point in curve[1 - WINDOW :]), episode.won]
        curve.append(Point(episode.game, episode.won, episode.surprises, fmean(recent)))
    if (world := world_of(run)) and (path := world.folder / ALIGNMENT_FILE).exists():
        return Learning(curve, read_record(Alignment, path))
    return Learning(curve, None)
