"""The world that an alignment writes, from its beginning to its result."""

import hashlib
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from worldgen.agent.rule_checker import RuleChecker
from worldgen.align.changes import ALIGNMENT_FILE, Alignment, Unexplained
from worldgen.align.inheritance import copy_tests, move_outdated
from worldgen.align.learner import Learner
from worldgen.align.proposals import RuleBook
from worldgen.checks.pddl import check_domain
from worldgen.errors import WorldgenError
from worldgen.files import copy_whole, digests, read_text, set_aside, write_whole
from worldgen.runs import Run
from worldgen.runs.events import Started
from worldgen.runs.log import LOG_NAME
from worldgen.runs.writing import started_or_resumed
from worldgen.world import Knowledge, World, create_world
from worldgen.world.folder import WORDING_FILE
from worldgen_planner import Domain, write_domain

if TYPE_CHECKING:
    from worldgen.llm import Client

_logger = logging.getLogger(__name__)


@contextmanager
def open_output_world(
    out: Path, given: World | None, text: str, settings: Mapping[str, object], file: Path | None = None
) -> Iterator[tuple[World, Run]]:
    """Makes the world `out` from the domain `text` and all else that `given` holds, and opens its run.

    `file` is where the text came from, if not from `given`.
    An unfinished run of the same input starts again: with its seed, that soon gives back all that it had.
    """
    spec = read_text(given.spec_path) if given and given.spec_path.exists() else "Learned from experience.\n"
    knowledge = given.knowledge() if given else Knowledge()
    digest = hashlib.sha256((text + knowledge.model_dump_json()).encode()).hexdigest()[:16]
    target = World(out)
    if (out / ALIGNMENT_FILE).exists() or not (target.run_folder / LOG_NAME).exists():
        create_world(out, spec)  # refuses a folder that holds anything
    files = digests(given.files() if given else [file] if file else [])
    started = Started(kind="align", settings={**settings, "world": digest}, files=files)
    with started_or_resumed(target.run_folder, started) as run:
        run.clear()
        if target.domain_path.exists() and read_text(target.domain_path) != text:
            set_aside(target.domain_path)
        write_whole(target.domain_path, text)
        for path in (target.knowledge_path, out / WORDING_FILE):  # a stopped run's, and perhaps edited
            if path.exists():
                set_aside(path)
        if knowledge != Knowledge():
            target.save_knowledge(knowledge)
        if given and (given.folder / WORDING_FILE).exists():
            copy_whole(given.folder / WORDING_FILE, out / WORDING_FILE)
        if given and given.kind == "pddl":
            copy_tests(given, target)
        yield target, run
        if (source := given.domain_path if given else file) and source.is_file():
            write_whole(target.domain_path, read_text(target.domain_path), line_ends_of=source)


def conclude(
    target: World,
    run: Run,
    learner: Learner,
    client: "Client | None",
    sandbox: str | None,
    unusable: list[Unexplained],
) -> Alignment:
    """Checks the domain that has been written, adds the Python rules, runs the old tests, and sums up.

    `unusable` holds the records that the learner was never given.
    """
    old = next((table.domain for table in learner.tables.values()), learner.domain)
    is_changed = old.actions != learner.domain.actions
    if is_changed:
        _check_repair(target, old, learner.domain)
    knowledge = target.knowledge()
    book = RuleBook(learner, knowledge.rules, RuleChecker([], sandbox))
    if client:
        try:
            book.ask(client, run)
        except WorldgenError as error:
            error.add_note(f"The world in {target.folder} has all the changes that need no model.")
            raise
    if (rules := book.chosen()) != knowledge.rules:
        target.save_knowledge(knowledge.model_copy(update={"rules": rules}))
    return Alignment(
        world=target.folder,
        transitions=len(unusable) + sum(len(table.cases) for table in learner.tables.values()),
        changes=sorted(
            [*learner.changes(), *book.changes()], key=lambda change: (not change.action, change.action)
        ),
        unexplained=[*unusable, *learner.leftovers({name: book.covered(name) for name in learner.tables})],
        unexercised=learner.unexercised(),
        unconfirmed=learner.unconfirmed(),
        failing_tests=move_outdated(target, old, sandbox) if is_changed else [],
    )


def save_alignment(alignment: Alignment) -> Alignment:
    """Saves the result in its world, which marks the run as finished, and returns it."""
    write_whole(alignment.world / ALIGNMENT_FILE, alignment.model_dump_json(indent=1) + "\n")
    return alignment


def _check_repair(world: World, old: Domain, new: Domain) -> None:
    """Checks the written domain against itself and its spec.

    Raises for a sort of error that the repair has brought in. Warns of those that the world had before.
    """
    text, spec = world.source("pddl"), read_text(world.spec_path)
    faults = check_domain(text, file=str(world.domain_path), spec=spec, portability=False).faults
    brought_in = _error_codes(new) - _error_codes(old) if faults else set()
    for fault in faults:
        if fault.code in brought_in:
            raise WorldgenError(f"the repair has left {world.domain_path} unsound: {fault.message}", [fault])
        _logger.warning("the repaired world still fails `check`: %s", fault.message)


def _error_codes(domain: Domain) -> set[str]:
    return {fault.code for fault in check_domain(write_domain(domain), portability=False).faults}
