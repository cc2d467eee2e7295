"""One revision of a world. The team works in a folder of its own, so the world changes only at the end."""

import hashlib
import logging
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from worldgen.checks.pddl import Comparison, check_domain, compare_domains
from worldgen.errors import InputError
from worldgen.files import claimed, read_text, unused_path
from worldgen.generate.change import OVERRULING, Change, diff, with_request
from worldgen.generate.coverage import sentences
from worldgen.generate.execution import failed_tests
from worldgen.generate.generation import Generation, write_world
from worldgen.generate.kind import Kind
from worldgen.generate.versions import adopt, latest_run
from worldgen.llm import ModelSettings, fenced_block
from worldgen.runs.events import ModelCall, Verdict
from worldgen.world import World, knowledge_in_spec
from worldgen_planner import PddlError, parse_domain

_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Revision(Generation):
    """A revised world. If it did not pass, `world` is the attempt, and the owner's world is as it was."""

    diff: str  # of the domain or program
    comparison: Comparison | None  # A is the earlier domain; None for a program, or if one cannot be read
    earlier: Path | None  # the folder that keeps the earlier version


def revise(
    world: World,
    spec: str,
    request: str,
    kind: Kind,
    out: Path,
    model: ModelSettings,
    rounds: int,
    progress: Callable[[str], None],
) -> Revision:
    """Brings the world in line with the spec and the request. `out` may be the world's own folder."""
    change, digest = _change(world, spec, request, kind), world.digest()
    spec = with_request(spec, request)
    key = hashlib.sha256(repr([digest, spec, request]).encode()).hexdigest()[:8]
    out = out.resolve() if out.name in ("", "..") else out
    workshop = out.with_name(f"{out.name}.revision-{key}")
    result = write_world(
        spec,
        kind,
        workshop,
        model,
        rounds=rounds,
        evaluation=bool((run := latest_run(world)) and run.started.evaluation),
        inputs={"revises": digest, "request": request},
        progress=progress,
        change=change,
    )
    after = result.world.source(kind.name) if result.verdict.draft else change.before
    earlier = None
    if not result.passed:
        home = workshop.rename(unused_path(out.with_name(f"{out.name}-failed-revision")))
    else:
        with claimed(out.absolute(), wait=True):
            if world.digest() != digest or (out.resolve() != world.folder.resolve() and any(out.glob("*"))):
                raise InputError(
                    f"{out if out.exists() else world.folder} was edited meanwhile, and is left alone; "
                    f"the revision is in {workshop}"
                )
            _keep_knowledge(world, result.world, spec)
            home, earlier = out, adopt(world, result.world, out, kind, result.verdict.contradicted)
        shutil.rmtree(workshop)
        if kind.name == "pddl":
            _name_broken_problems(World(out), change.before)
    return Revision(
        **vars(replace(result, world=World(home, kind.name))),
        diff=diff(change.before, after, world.path_of(kind.name).name),
        comparison=_compared(change.before, after) if kind.name == "pddl" else None,
        earlier=earlier,
    )


def _change(world: World, spec: str, request: str, kind: Kind) -> Change:
    before, tests = world.source(kind.name), kind.load_tests(world)
    earlier = _earlier_spec(world)
    spec_diff = diff(earlier.strip(), spec.strip(), "spec.md", context=1) if earlier else ""
    run = latest_run(world)
    uncovered = [part for verdict in run.events(Verdict) for part in verdict.uncovered] if run else []
    settled = {OVERRULING, *sentences(earlier)}.difference(uncovered)
    return Change(before, tests, request, spec_diff, failed_tests(kind.check(before, tests), tests), settled)


def _earlier_spec(world: World) -> str:
    """Returns the spec that the world was written from. The log has it, even if spec.md was edited since."""
    run = latest_run(world)
    for call in run.events(ModelCall) if run else ():
        if call.role == "developer" and (spec := fenced_block(call.messages[1].content, "markdown")):
            return spec
    return read_text(world.spec_path) if world.spec_path.exists() else ""


def _keep_knowledge(world: World, revised: World, spec: str) -> None:
    """The spec's Knowledge replaces the world's only if nobody has added to that."""
    earlier, wanted = knowledge_in_spec(_earlier_spec(world)), knowledge_in_spec(spec)
    if world.knowledge() == earlier and wanted != earlier:
        revised.save_knowledge(wanted)
        return
    revised.knowledge_path.unlink(missing_ok=True)
    if wanted not in (earlier, world.knowledge()):
        _logger.warning("knowledge.json was edited or learned, so the spec's new Knowledge was not put in it")


def _compared(before: str, after: str) -> Comparison | None:
    try:
        return compare_domains(parse_domain(before).value, parse_domain(after).value)
    except PddlError:
        return None


def _name_broken_problems(world: World, before: str) -> None:
    """They stay where they are: a problem may only lack a fact that the new rules call for."""
    if problems := {str(path): read_text(path) for path in sorted(world.folder.glob("problems/*.pddl"))}:
        earlier, now = (
            {fault.file: fault for fault in check_domain(text, problems=problems, portability=False).faults}
            for text in (before, world.source("pddl"))
        )
        for file in problems.keys() & now.keys():
            _logger.warning(
                "%s %s: %s", file, "still fails" if file in earlier else "now fails", now[file].message
            )
