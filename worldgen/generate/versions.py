"""Puts a revision in a world's place, and keeps the earlier version in `revisions/`."""

import shutil
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from worldgen.checks.pddl.suite import SUITE_FILE
from worldgen.files import claimed, copy_whole, set_aside, write_whole
from worldgen.generate.kind import Kind
from worldgen.runs import Run, open_run
from worldgen.runs.log import LOG_NAME
from worldgen.world import World
from worldgen.world.folder import HALF_REVISED, OUTDATED_FOLDER, REVISIONS_FOLDER


def latest_run(world: World) -> Run | None:
    """Returns the run that last wrote the world's domain or program, if it is there."""
    folders = [world.run_folder, *(revision / "run" for revision in world.revisions)]
    return next((open_run(folder) for folder in reversed(folders) if (folder / LOG_NAME).is_file()), None)


def adopt(world: World, revised: World, out: Path, kind: Kind, contradicted: Sequence[str]) -> Path:
    """Makes `out` the world with the revision in it, and returns the folder of the earlier version.

    An error undoes all that it has done. After a kill, `undo_half_revision` does.
    """
    number = int(world.revisions[-1].name) + 1 if world.revisions else 1
    is_in_place = out.exists() and out.samefile(world.folder)
    with ExitStack() as undo:
        undo.callback((out / HALF_REVISED).unlink, missing_ok=True)
        write_whole(out / HALF_REVISED, str(number))
        if not is_in_place:
            undo.callback(shutil.rmtree, out, ignore_errors=True)
            shutil.copytree(world.folder, out, dirs_exist_ok=True, symlinks=True)
        target, folder = World(out, world.kind), out / REVISIONS_FOLDER / str(number)
        earlier = World(folder / "before", world.kind)
        undo.callback(shutil.rmtree, folder if target.revisions else folder.parent, ignore_errors=True)
        _copy(target.files(), target, earlier)
        shutil.copytree(revised.run_folder, folder / "run")
        tests = kind.load_tests(earlier)
        if contradicted:
            kind.save_tests(
                World(folder / OUTDATED_FOLDER, world.kind), {name: tests[name] for name in contradicted}
            )

        undo.callback(_restore, earlier, target)
        is_same_suite = kind.load_tests(revised) == tests
        for path in target.files():
            is_moved = path.parent == target.tests_folder and path.stem in contradicted
            if is_moved or (path.name == SUITE_FILE and not is_same_suite):
                path.unlink()
        _copy([path for path in revised.files() if _is_news(path, revised, target)], revised, target)
        undo.pop_all()
    (out / HALF_REVISED).unlink()
    return earlier.folder


def undo_half_revision(home: Path) -> None:
    """Puts the world back as it was before a revision that was killed. What it finds there is kept too."""
    if not (marker := home / HALF_REVISED).exists():
        return
    with claimed(home.absolute(), wait=True):
        if not marker.exists():  # the revision was under way, and has ended
            return
        folder, world = home / REVISIONS_FOLDER / marker.read_text(), World(home)
        if (folder / "run").exists():  # by then `before` is whole, and until then the world is untouched
            _copy(world.files(), world, World(folder / "half-revised"))
            _restore(World(folder / "before"), world)
        if folder.exists():
            set_aside(folder)
        marker.unlink()


def _is_news(path: Path, revised: World, target: World) -> bool:
    """The owner's own files stay as they were saved, unless what they say has changed."""
    if not (target.folder / path.relative_to(revised.folder)).exists():
        return True
    return path in (revised.spec_path, revised.path_of(revised.kind)) or path.name == "knowledge.json"


def _restore(earlier: World, target: World) -> None:
    for path in target.files():
        if not (earlier.folder / path.relative_to(target.folder)).exists():
            path.unlink()
    _copy(earlier.files(), earlier, target)


def _copy(paths: Sequence[Path], source: World, target: World) -> None:
    for path in paths:
        copy_whole(path, target.folder / path.relative_to(source.folder))
