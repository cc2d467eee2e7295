"""Says which run is which, and whether it is finished."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from worldgen.align.changes import ALIGNMENT_FILE
from worldgen.errors import InputError
from worldgen.runs import Run, open_run
from worldgen.runs.events import Episode, ModelCall, Record, Skipped, Verdict
from worldgen.world.folder import revised_world, world_of

_SETTINGS_SHOWN = ("environment", "split", "policy", "model", "served_model", "goals", "engine")


class Overview(NamedTuple):
    kind: str
    about: str
    progress: str
    is_finished: bool | None  # None if the log does not tell


class Terms(NamedTuple):
    """The words for a run's outcomes."""

    won: str = "won"
    lost: str = "lost"


def terms(run: Run) -> Terms:
    return Terms("solved", "unsolved") if run.started.settings.get("environment") == "pddl" else Terms()


def name_of(run: Run) -> str:
    """A run inside a world goes by the world's name."""
    if world := revised_world(run):
        return f"{world.folder}, revision {run.folder.parent.name}"
    return str(world.folder if (world := world_of(run)) else run.folder)


def about(run: Run) -> str:
    settings = run.started.settings
    shown = [str(settings[key]) for key in _SETTINGS_SHOWN if settings.get(key)]
    if run.started.kind == "play" and (world := run.started.world or settings.get("world")):
        shown.append(f"world {Path(world).name or world}")
    shown += [f"--no-{name}" for name in ("overrule", "suggest") if settings.get(name) is False]
    shown += ["--compact"] * bool(settings.get("compact")) + ["own prompt"] * bool(settings.get("prompt"))
    return ", ".join(shown)


def overview(run: Run) -> Overview:
    kind, planned, has_verdict = run.started.kind, run.started.planned, False
    played, skipped, models = list[str](), set[str](), set[str]()
    for event in run.events(Record):
        if isinstance(event, Episode):
            played.append(event.game)
            planned = max(planned or 0, event.planned or 0) or None
        elif isinstance(event, Skipped):
            skipped.add(event.item)
        elif isinstance(event, ModelCall):
            models.add(event.model)
        has_verdict |= isinstance(event, Verdict)
    if kind == "play":
        return Overview(kind, about(run), *_played(len(played), len(skipped.difference(played)), planned))
    described = ", ".join(filter(None, [about(run), run.started.settings.get("kind"), *sorted(models)]))
    if kind == "specs":
        return Overview("generate, many specs", described, "see each world", None)
    world = world_of(run)
    is_finished = has_verdict or bool(world and (world.folder / ALIGNMENT_FILE).exists())
    progress = ("finished" if is_finished else "unfinished") + f" after {len(played):,} episodes" * bool(
        played
    )
    return Overview("revise" if revised_world(run) else kind, described, progress, is_finished)


def still_skipped(batch: Run) -> list[Skipped]:
    """Returns each spec's latest refusal, unless its world has a verdict, which the report then shows."""

    def is_done(refusal: Skipped) -> bool:
        with suppress(InputError):
            run = open_run(batch.folder / "worlds" / refusal.item)
            return any(run.events(Verdict))
        return False

    latest = {refusal.item: refusal for refusal in batch.events(Skipped)}
    return [refusal for refusal in latest.values() if not is_done(refusal)]


def _played(played: int, skipped: int, planned: int | None) -> tuple[str, bool | None]:
    ending = f", {skipped:,} skipped" * bool(skipped)
    if planned is None and played:
        return f"{played:,} episodes played{ending}; the log does not say how many were planned", None
    if planned is None:
        return f"unfinished: no episode was played{ending}", False
    is_finished = played >= planned
    count = f"{played:,} of {max(played, planned):,} episodes played{ending}"
    return f"{'finished' if is_finished else 'unfinished'}: {count}", is_finished
