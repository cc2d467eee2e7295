"""Have a model write a world, or a problem for one."""

import logging
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from worldgen.api.check import checked_tolerance
from worldgen.api.kinds import open_kind
from worldgen.api.verify import verify
from worldgen.checks.pddl import spec_signatures
from worldgen.errors import InputError, planner_errors
from worldgen.files import Location, digest_of, digests, read_text
from worldgen.generate.generation import ROUNDS, Generation, write_world
from worldgen.generate.problems import problem_for
from worldgen.generate.research import open_sources
from worldgen.generate.research.documents import files_at
from worldgen.llm import Client, ModelSettings
from worldgen.world import open_world
from worldgen_planner import parse_domain

MAX_SPEC_CHARACTERS = 200_000

_logger = logging.getLogger(__name__)


def generate_world(
    spec: Location | None = None,
    out: Location | None = None,
    *,
    kind: str | None = None,
    model: ModelSettings | str | None = None,
    traces: Location | None = None,
    gym: str | None = None,
    tolerance: float | None = None,
    sandbox: str | None = None,
    docs: Sequence[Location] = (),
    web: str | None = None,
    rounds: int = ROUNDS,
    progress: Callable[[str], None] = lambda news: None,
) -> Generation:
    """Writes a tested world into the folder `out`, or resumes the run that is there.

    `spec` is a file; a Gymnasium id as `gym` can stand in for it. `kind` is pddl, simulator or game.
    A simulator's parameters are fitted to the transitions, and `tolerance` is as for `check`.
    The researcher reads `docs` (files, folders or addresses), and searches the web if `web` is a SearXNG
    server's address. The developer writes at most `rounds` drafts. The best is kept even if none passed,
    so look at the result's `passed`, and at its verdict's `rating`.

    Raises InputError for bad input or set-up, and LimitError when a budget is spent.
    """
    if spec is None and not gym:
        raise InputError("name a spec's file, or a Gymnasium environment with --gym")
    if rounds < 1:
        raise InputError("rounds must be at least 1")
    text = None if spec is None else checked_words(read_text(spec), os.fspath(spec))
    settings = ModelSettings.given(model)
    kind = kind or ("simulator" if gym else "pddl")
    recorded = None if traces is None else Path(traces)
    if checked_tolerance(tolerance, kind) and not (recorded or gym):
        raise InputError("a tolerance is for recorded transitions; give them with --traces")
    with open_kind(kind, text, recorded, gym, sandbox, tolerance) as (chosen, text):
        # Other worlds have nothing to teach about a spec that lists its own actions.
        examples = kind == "pddl" and all(item.kind != "action" for item in spec_signatures(text).signatures)
        result = write_world(
            text,
            chosen,
            Path(out or _default_folder(spec, gym)),
            settings,
            sources=open_sources(text, docs, web, examples=examples),
            rounds=rounds,
            inputs={
                "traces": recorded and digest_of(recorded),
                "gym": gym,
                "tolerance": tolerance,
                "docs": len(docs),
                "web": bool(web),
            },
            files=digests(filter(None, [recorded])) | digests_of_docs(docs),
            progress=progress,
        )
    return checked_again(result, sandbox)


def digests_of_docs(docs: Sequence[Location]) -> dict[str, str]:
    return digests(file for place in docs for file in files_at(Path(place)))


def checked_again(result: Generation, sandbox: str | None) -> Generation:
    """A verdict holds for the files that it was given on. If they differ now, it is reached afresh."""
    verdict, world = result.verdict, result.world
    if verdict.digest == world.digest() or not (verdict.draft or world.path_of(world.kind).exists()):
        return result
    cause = "has been edited since its verdict" if verdict.digest else "has no rating"
    _logger.warning("%s %s, so it is checked again", world.folder, cause)
    fresh = verify(world.folder, sandbox=sandbox)
    history = {"draft": verdict.draft, "withdrawn": verdict.withdrawn, "assumed": verdict.assumed}
    return replace(result, verdict=fresh.model_copy(update=history))


def problem_from_words(
    world: Location,
    task: str,
    *,
    model: ModelSettings | str | None = None,
    progress: Callable[[str], None] = lambda news: None,
) -> str:
    """The text of a PDDL problem for a task in plain words. `world` is a world's folder or a domain's file.

    The problem is well-formed, but has no plan if the task cannot be done. Raises InputError for bad input
    or set-up, LimitError when a budget is spent, and WorldgenError if the model wrote nothing usable.
    """
    checked_words(task, "the task")
    domain_path, spec = Path(world), ""
    if domain_path.is_dir():
        opened = open_world(domain_path)
        domain, domain_path = opened.source("pddl"), opened.domain_path
        spec = read_text(opened.spec_path) if opened.spec_path.is_file() else ""
    else:
        domain = read_text(domain_path)
    with planner_errors():
        parse_domain(domain, str(domain_path))
    return problem_for(task, domain, spec, Client(ModelSettings.given(model)), progress)


def checked_words(text: str, name: str) -> str:
    if not text.strip():
        raise InputError(f"{name} is empty; it should be a description in plain words")
    if len(text) > MAX_SPEC_CHARACTERS:
        raise InputError(
            f"{name} is longer than {MAX_SPEC_CHARACTERS:,} characters; pass background as --docs"
        )
    return text


def _default_folder(spec: Location | None, gym: str | None) -> str:
    """Always the same for the same command, so that it can resume."""
    if spec is None:
        return re.sub(r"[^\w.-]", "-", f"{gym}-world")
    path = Path(spec).absolute()
    return f"{path.parent.name if path.stem == 'spec' else path.stem}-world"
