"""Have a model change a world that exists."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from worldgen.api.check import kind_of_file
from worldgen.api.generate import checked_words
from worldgen.api.kinds import open_kind
from worldgen.checks.pddl.traces import TRACES_FILE
from worldgen.errors import InputError
from worldgen.files import Location, read_text, require_empty
from worldgen.generate.change import with_request
from worldgen.generate.generation import ROUNDS
from worldgen.generate.revision import Revision, revise
from worldgen.generate.versions import undo_half_revision
from worldgen.llm import ModelSettings
from worldgen.world import World, open_world
from worldgen.world.transitions import TRANSITIONS_FILE


def revise_world(
    world: Location,
    *,
    spec: Location | None = None,
    request: str | None = None,
    out: Location | None = None,
    model: ModelSettings | str | None = None,
    sandbox: str | None = None,
    rounds: int = ROUNDS,
    progress: Callable[[str], None] = lambda news: None,
) -> Revision:
    """Changes a world as little as it can, to meet its spec, its tests and a `request` in plain words.

    `spec` is a file that replaces the world's spec. A world's folder is revised in place unless `out` is
    given; a lone domain or program needs `out`. The world changes only if the result has `passed`, and
    the earlier version is kept. Raises as `generate_world` does.
    """
    if rounds < 1:
        raise InputError("rounds must be at least 1")
    path, settings = Path(world), ModelSettings.given(model)
    home = _checked_out(path, None if out is None else Path(out))
    words = "" if request is None else checked_words(request, "the request")
    with _opened(path) as opened:
        spec_path = opened.spec_path if spec is None else Path(spec)
        has_spec = spec is not None or spec_path.exists()
        text = checked_words(read_text(spec_path), str(spec_path)) if has_spec else ""
        if not (text or words or any("test" in file.name for file in opened.files())):
            raise InputError(f"{path} has no spec and no tests; say what to change with --spec or --request")
        traces = opened.folder / (TRACES_FILE if opened.kind == "pddl" else TRANSITIONS_FILE)
        whole = with_request(text, words)
        recorded = traces if traces.exists() else None
        with open_kind(opened.kind, whole, recorded, None, sandbox, opened.tolerance()) as (kind, _):
            return revise(opened, text, words, kind, home, settings, rounds, progress)


def _checked_out(path: Path, out: Path | None) -> Path:
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder")
    if out is None and not path.is_dir():
        raise InputError(f"{path} is a file by itself; name a folder for the revised world with --out")
    if out is None or (path.is_dir() and out.resolve() == path.resolve()):
        return path
    require_empty(out)
    if out.resolve().is_relative_to(path.resolve()):
        raise InputError(f"{out} is inside the world {path}; choose a folder outside it")
    return out


@contextmanager
def _opened(path: Path) -> Iterator[World]:
    """A file by itself is revised as a world that holds nothing else."""
    if path.is_dir():
        undo_half_revision(path)
        yield open_world(path)
        return
    with TemporaryDirectory() as folder:
        world = World(Path(folder), kind_of_file(path))
        shutil.copyfile(path, world.path_of(world.kind))
        yield world
