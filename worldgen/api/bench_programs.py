"""Run the benchmarks of simulators and of text games."""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from pydantic import BaseModel

from worldgen.api.kinds import open_kind
from worldgen.bench.kept import kept
from worldgen.checks.game import check_game
from worldgen.errors import InputError, how_to_install
from worldgen.files import Location, read_text
from worldgen.generate.generation import ROUNDS, write_world
from worldgen.llm import ModelSettings
from worldgen.sandboxing import start_sandbox
from worldgen.world.folder import World, WorldKind

if TYPE_CHECKING:
    from worldgen.bench.cwmb import CwmbResult

_Progress: TypeAlias = Callable[[str], None]
_logger = logging.getLogger(__name__)


class GameResult(BaseModel):
    spec: str
    starts: bool
    lists_actions: bool
    runnable: bool
    matches_spec: bool | None  # None if the spec lists no objects or actions
    winnable: bool
    solution: list[str] | None
    errors: list[str]


def bench_cwmb(
    out: Location,
    *,
    environments: Sequence[str] = (),
    worlds: Location | None = None,
    model: ModelSettings | str | None = None,
    episodes: int = 3,
    steps: int = 200,
    budget: int = 4000,
    rounds: int = ROUNDS,
    sandbox: str | None = None,
    progress: _Progress = lambda news: None,
) -> "list[CwmbResult]":
    """Generates a simulator of each environment into `out` and scores it, resuming from what is there.

    With `worlds`, no model is called: that folder's worlds, named like `cliff_walking`, are scored.
    """
    from worldgen.bench import cwmb  # needs Gymnasium
    from worldgen.envs.gym import real

    known = {name.lower(): name for name in (*cwmb.CLASSIC, *cwmb.MUJOCO)}
    if unknown := [name for name in environments if name.partition("-")[0].lower() not in known]:
        raise InputError(f"{unknown[0]} is not in the benchmark, which has {', '.join(known.values())}")
    names = [known[name.partition("-")[0].lower()] for name in environments]
    if not names:
        names = [at for at in known.values() if not worlds or Path(worlds, cwmb.folder_name(at)).is_dir()]
        if not find_spec("mujoco") and set(names) & set(cwmb.MUJOCO):
            _logger.warning("leaving out the MuJoCo environments; for them, %s", how_to_install("mujoco"))
            names = [name for name in names if name in cwmb.CLASSIC]
    if not names:
        raise InputError(f"{worlds} holds no world named after an environment, such as cliff_walking")
    sizes, results = cwmb.Sizes(episodes=episodes, steps=steps, budget=budget), []
    for number, name in enumerate(names, 1):
        progress(f"[{number}/{len(names)}] {name}")
        folder = Path(worlds or out, cwmb.folder_name(name))
        if not worlds:
            _generate("simulator", None, name, folder, model, sandbox, progress, rounds)
        source = _source(folder, "simulator")
        with real.make(name) as env, start_sandbox(sandbox) as opened:
            score = partial(cwmb.score_simulator, env, source, opened, sizes)
            results.append(
                kept(Path(out), folder.name, (real.name(env), source, sizes), cwmb.CwmbResult, score)
            )
    return results


def bench_bytesized32(
    specs: Location,
    out: Location,
    *,
    limit: int | None = None,
    worlds: Location | None = None,
    model: ModelSettings | str | None = None,
    sandbox: str | None = None,
    progress: _Progress = lambda news: None,
) -> list[GameResult]:
    """Generates a game from each spec into `out` and checks it, resuming from what is there.

    `specs` is one file, or a folder of .txt files. With `worlds`, no model is called: that folder's worlds,
    named after the specs, are checked.
    """
    found = Path(specs).glob("*.txt") if Path(specs).is_dir() else [Path(specs)]
    paths = sorted(found, key=lambda path: (len(path.name), path.name))[:limit]
    texts = {path.stem: read_text(path) for path in paths}
    if not texts or not all(map(str.strip, texts.values())):
        raise InputError(
            f"{specs} should be a spec, or a folder of specs as .txt files, and none may be empty"
        )
    results = []
    for number, (name, spec) in enumerate(texts.items(), 1):
        progress(f"[{number}/{len(texts)}] {name}")
        folder = Path(worlds or out, name)
        if not worlds:
            _generate("game", spec, None, folder, model, sandbox, progress)
        source = _source(folder, "game")
        score = partial(_score_game, name, spec, source, sandbox)
        results.append(kept(Path(out), name, (spec, source), GameResult, score))
    return results


def _generate(
    kind: WorldKind,
    spec: str | None,
    gym: str | None,
    folder: Path,
    model: ModelSettings | str | None,
    sandbox: str | None,
    progress: _Progress,
    rounds: int = ROUNDS,
) -> None:
    settings = ModelSettings.given(model)
    with open_kind(kind, spec, None, gym, sandbox) as (chosen, text):
        write_world(
            text,
            chosen,
            folder,
            settings,
            rounds=rounds,
            evaluation=True,
            progress=lambda news: progress(f"  {news}"),
        )


def _source(folder: Path, kind: WorldKind) -> str:
    """A generation that gave no draft is scored as an empty program."""
    if not folder.is_dir():
        raise InputError(f"there is no world {folder}")
    path = World(folder, kind).path_of(kind)
    return read_text(path) if path.exists() else ""


def _score_game(name: str, spec: str, source: str, sandbox: str | None) -> GameResult:
    with start_sandbox(sandbox) as opened:
        result = check_game(opened, source, spec=spec)
    errors = [finding.message for finding in result.report.faults]
    return GameResult(**result._asdict(), spec=name, winnable=result.solution is not None, errors=errors)
