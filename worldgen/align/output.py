"""The world that an alignment writes, from its beginning to its result."""

import hashlib
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from worldgen.agent.rule_checker import RuleChecker
from worldgen.align.changes import ALIGNMENT_FILE, Alignment, Unexplained
from worldgen.align.learner import Learner
from worldgen.align.proposals import RuleBook
from worldgen.errors import WorldgenError
from worldgen.files import read_text, set_aside, write_whole
from worldgen.runs import Run
from worldgen.runs.events import Started
from worldgen.runs.log import LOG_NAME
from worldgen.runs.writing import started_or_resumed
from worldgen.world import Knowledge, World, create_world
from worldgen.world.folder import WORDING_FILE

if TYPE_CHECKING:
    from worldgen.llm import Client


@contextmanager
def begun(
    out: Path, first: World | None, text: str, settings: Mapping[str, object]
) -> Iterator[tuple[World, Run]]:
    """The first world's tests and problems stay behind, since they were written for its rules.

    An unfinished run of the same input starts again: with its seed, that soon gives back all that it had.
    """
    spec = read_text(first.spec_path) if first and first.spec_path.exists() else "Learned from experience.\n"
    knowledge = first.knowledge() if first else Knowledge()
    digest = hashlib.sha256((text + knowledge.model_dump_json()).encode()).hexdigest()[:16]
    target = World(out)
    if (out / ALIGNMENT_FILE).exists() or not (target.run_folder / LOG_NAME).exists():
        create_world(out, spec)  # refuses a folder that holds anything
    with started_or_resumed(
        target.run_folder, Started(kind="align", settings={**settings, "world": digest})
    ) as run:
        run.clear()
        if target.domain_path.exists() and read_text(target.domain_path) != text:
            set_aside(target.domain_path)
        write_whole(target.domain_path, text)
        if knowledge != target.knowledge():
            target.save_knowledge(knowledge)
        if first and (first.folder / WORDING_FILE).exists():
            shutil.copyfile(first.folder / WORDING_FILE, out / WORDING_FILE)
        yield target, run


def conclude(
    target: World,
    run: Run,
    learner: Learner,
    client: "Client | None",
    sandbox: str | None,
    unusable: list[Unexplained],
) -> Alignment:
    """Adds the Python rules, and sums up."""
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
    )


def finished(alignment: Alignment) -> Alignment:
    write_whole(alignment.world / ALIGNMENT_FILE, alignment.model_dump_json(indent=1) + "\n")
    return alignment
