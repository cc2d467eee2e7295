"""The whole story on games of our own making: fail, learn the changed rule, win, export."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path

from pydantic import BaseModel

from worldgen.agent.score import Score
from worldgen.align.changes import Alignment
from worldgen.api.align import align_world
from worldgen.api.export import export_runs
from worldgen.api.games import make_games
from worldgen.api.play import play
from worldgen.api.report import write_report
from worldgen.envs.alfworld.data import GameEntry
from worldgen.files import Location, claimed, new_folder, read_text, set_aside, unused_path, write_whole

_MARK = ".worldgen-demo"
_MADE = ("games", "practice", "before", "world", "after", "sft.jsonl", "sft.card.md", "report.html")
_RULE = ("(heatable ?o)", "(heatable ?o) (imply (cleanable ?o) (isClean ?o))")
_GAMES = 36
_EPISODES = 14


class Demo(BaseModel):
    """What the demo did. Its folder also holds sft.jsonl and report.html."""

    folder: Path
    before: Score
    alignment: Alignment
    after: Score
    rows: int  # in the folder's sft.jsonl


def demo(out: Location | None = None, *, progress: Callable[[str], None] = lambda text: None) -> Demo:
    """Needs no key, Docker or download. `progress` gets the story.

    An earlier demo in `out` is replaced, but what has been edited in it is set aside.
    """
    folder = Path(out) if out else unused_path(Path("worldgen-demo"))
    with claimed(folder.resolve()):
        _clear(folder)
        result = _run(folder, progress)
        (folder / _MARK).touch()
    return result


def _run(folder: Path, progress: Callable[[str], None]) -> Demo:
    games, practice = folder / "games", folder / "practice"
    progress("In this house the microwave takes nothing that could be washed and has not been.")
    progress("The agent does not know that. It reads only the games' text.\n")
    _change_the_rule(make_games(games, _GAMES, seed=1))
    before = play(games, "train", out=folder / "before")
    progress(f"1. With the shipped world: {_won(before)}\n")

    for game in _change_the_rule(make_games(practice, 6 * _EPISODES, seed=2)):
        if "heat" not in game.task_type:
            shutil.rmtree(game.path.parent)
    progress(f"2. It experiments in {_EPISODES} other kitchens, and repairs its world:\n")
    alignment = align_world(folder / "world", practice, episodes=_EPISODES)
    progress("\n".join(f"   {line}" for line in str(alignment).splitlines()) + "\n")

    after = play(games, "train", world=alignment.world, out=folder / "after")
    progress(f"3. With the repaired world: {_won(after)}\n")
    rows = export_runs([after.run], folder / "sft.jsonl").rows
    progress(f"4. The wins became {rows} rows of chat-format training data, in {folder / 'sft.jsonl'}")
    report = write_report([before.run, alignment.world, after.run], folder / "report.html")
    progress(f"5. To step through any of the games, open {report}")
    return Demo(folder=folder, before=before, alignment=alignment, after=after, rows=rows)


def _clear(folder: Path) -> None:
    """The mark is as old as the end of the last demo, so what is newer may be the user's work."""
    if not (mark := folder / _MARK).exists():
        (new_folder(folder) / _MARK).touch()
    for path in filter(Path.exists, (folder / name for name in _MADE)):
        if any(part.lstat().st_mtime_ns > mark.stat().st_mtime_ns for part in (path, *path.rglob("*"))):
            set_aside(path)
        elif path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()


def _change_the_rule(games: list[GameEntry]) -> list[GameEntry]:
    for entry in games:
        game = json.loads(read_text(entry.path))
        write_whole(entry.path, json.dumps({**game, "pddl_domain": game["pddl_domain"].replace(*_RULE)}))
    return games


def _won(score: Score) -> str:
    heating = next(tally for name, tally in score.by_task.items() if "heat" in name)
    of_heating = f"{heating.won} of the {heating.episodes} that need heating"
    return f"won {score.won} of {score.episodes} games, and {of_heating}."
