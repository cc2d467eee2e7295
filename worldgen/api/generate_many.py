"""Have a model write a world for each of many specs."""

import hashlib
import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from worldgen.api.generate import digests_of_docs, generate_world
from worldgen.batch import Failed, Pool, Progress, open_pool, run_batch, with_shared_budget
from worldgen.errors import InputError, WorldgenError
from worldgen.files import Location, read_text, set_aside, write_whole
from worldgen.generate.generation import ROUNDS, Generation, refuse_another_model
from worldgen.generate.specs import new_specs, read_specs
from worldgen.llm import Client, ModelSettings
from worldgen.runs import Run, open_run
from worldgen.runs.events import ModelCall, Skipped, Started, Verdict
from worldgen.runs.writing import differences, started_or_resumed
from worldgen.world.folder import World

_FIRST_FILES = {"spec.md", "world.json", "knowledge.json"}  # of a world, before its run begins


class Worlds(BaseModel):
    """How a batch of specs came out."""

    folder: Path  # holds specs/NAME.md and worlds/NAME for each spec
    passed: list[str] = []
    verified: list[str] = []  # of those that passed
    failed: list[str] = []  # no draft passed
    skipped: dict[str, str] = {}  # each spec's reason
    tokens: int = 0


class _Outcome(NamedTuple):
    rating: str
    tokens: int


def generate_worlds(
    specs: Location,
    out: Location | None = None,
    *,
    kind: str | None = None,
    model: ModelSettings | str | None = None,
    new: int = 0,
    seed: int = 0,
    sandbox: str | None = None,
    docs: Sequence[Location] = (),
    web: str | None = None,
    rounds: int = ROUNDS,
    workers: int | None = None,
    ray: str | None = None,
    progress: Callable[[Progress], None] = lambda progress: None,
) -> Worlds:
    """Runs `generate_world` on each spec of a folder or a JSON Lines file, or resumes the batch in `out`.

    With `new`, those specs are only seeds: the model writes that many others, and they get the worlds.
    `workers` are processes, or tasks on the Ray cluster at the address `ray`; they share the model's budget.
    A spec that cannot be done is skipped. Raises as `generate_world` does.
    """
    source, settings = Path(specs), ModelSettings.given(model)
    if settings.replay:
        raise InputError("--replay holds the replies for one spec; for many, use --cache")
    texts, unreadable = read_specs(source)
    folder = Path(out or f"{source.absolute().stem}-worlds")
    # A batch may be given more specs later, but new specs depend on all of their seeds.
    seeds = hashlib.sha256(repr([texts, seed]).encode()).hexdigest() if new else None
    started = Started(kind="specs", settings={"kind": kind or "pddl", "seeds": seeds})
    with open_pool(workers, ray) as pool, started_or_resumed(folder, started) as run:
        shared = with_shared_budget(settings, pool)
        one = partial(
            generate_world, kind=kind, model=shared, sandbox=sandbox, docs=docs, web=web, rounds=rounds
        )
        try:
            if new:
                texts = _write_specs(texts, new, seed, Client(shared), run, progress)
            task = partial(_generate_one, one, folder)
            finished = partial(_finished, settings, digests_of_docs(docs))
            result = _generate_all(pool, task, finished, texts, unreadable, run, progress)
        except (KeyboardInterrupt, WorldgenError, OSError) as stop:
            stop.__notes__ = [f"The work so far is in {folder}; the same command resumes it."]
            raise
    if not (result.passed or result.failed):
        raise InputError(f"no spec could be done: {next(iter(result.skipped.values()))}")
    return result


def _write_specs(
    seeds: Mapping[str, str],
    count: int,
    seed: int,
    client: Client,
    run: Run,
    progress: Callable[[Progress], None],
) -> dict[str, str]:
    texts, tracker = {}, Progress(count, 0)
    for name, text in islice(new_specs(seeds, seed, client, run), count):
        texts[name] = text
        progress(tracker.advance(f"new spec: {name}", tokens=client.tokens - tracker.tokens))
    return texts


def _generate_all(
    pool: Pool,
    task: Callable[[tuple[str, str]], _Outcome],
    finished: Callable[[Path, str], _Outcome | None],
    texts: Mapping[str, str],
    unreadable: Mapping[str, str],
    run: Run,
    progress: Callable[[Progress], None],
) -> Worlds:
    result = Worlds(folder=run.folder, tokens=sum(call.tokens for call in run.events(ModelCall)))

    def count(name: str, outcome: _Outcome) -> None:
        (result.failed if outcome.rating == "failed" else result.passed).append(name)
        if outcome.rating == "verified":
            result.verified.append(name)
        result.tokens += outcome.tokens

    def keep(name: str, outcome: _Outcome | Failed) -> None:
        if isinstance(outcome, Failed):
            result.skipped[name] = outcome.reason
            run.append(Skipped(item=name, reason=outcome.reason))
            progress(tracker.advance(f"skipped {name}: {outcome.reason}", failed=True))
        else:
            count(name, outcome)
            news = "no draft passed" if outcome.rating == "failed" else f"passed, {outcome.rating}"
            progress(tracker.advance(f"{name}: {news}", tokens=outcome.tokens))

    waiting = {}
    for name, text in texts.items():
        if outcome := finished(run.folder / "worlds" / name, text):
            count(name, outcome)
        else:
            waiting[name] = (name, text)
    tracker = Progress(len(texts) + len(unreadable), len(texts) - len(waiting))
    for name, reason in unreadable.items():
        keep(name, Failed(reason))
    run_batch(pool, task, waiting.items(), keep)
    return result


def _generate_one(one: Callable[[Path, Path], Generation], folder: Path, spec: tuple[str, str]) -> _Outcome:
    name, text = spec
    path, world = folder / "specs" / f"{name}.md", folder / "worlds" / name
    if path.exists() and read_text(path) != text:
        set_aside(path)
    write_whole(path, text)
    files = {file.name for file in world.rglob("[!.]*") if file.is_file()}
    if world.is_dir() and files <= _FIRST_FILES and _spec_in(World(world)) in ("", text):
        shutil.rmtree(world)  # it was stopped while the folder was being made
    generation = one(path, world)
    return _Outcome(generation.verdict.rating if generation.passed else "failed", generation.tokens)


def _spec_in(world: World) -> str:
    return read_text(world.spec_path) if world.spec_path.exists() else ""


def _finished(model: ModelSettings, files: dict[str, str], world: Path, text: str) -> _Outcome | None:
    """A world from other input is not finished, so that `generate_world` says what differs."""
    spec = hashlib.sha256(text.encode(errors="replace")).hexdigest()
    with suppress(InputError):
        run = open_run(world)
        refuse_another_model(run, model)
        is_same = not differences(run.started, Started(kind="generate", settings={"spec": spec}, files=files))
        verdict = next(run.events(Verdict), None)
        if is_same and verdict and verdict.digest == World(world).digest():
            return _Outcome(verdict.rating, sum(call.tokens for call in run.events(ModelCall)))
    return None
