"""A problem from CSV and XLSX files."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from worldgen.api.task_files import domain_file
from worldgen.errors import InputError, planner_errors
from worldgen.files import Location, claimed, read_text, require_no_file, set_aside, unused_path, write_new
from worldgen.findings import Finding
from worldgen.tables.building import build_problem
from worldgen.tables.checking import check_problem
from worldgen.tables.mapping import load_mapping, save_mapping
from worldgen.tables.rules import ParsedMapping, parse_mapping
from worldgen.tables.sheets import encoding_warnings, read_sheets
from worldgen.world import World
from worldgen_planner import parse_domain

if TYPE_CHECKING:
    from worldgen.llm import ModelSettings

MAX_TASK_CHARACTERS = 20_000
_DECIMAL_MARKS = {None: "", "point": ".", "comma": ","}
_ADVICE = "if the tables and the domain are right, edit this mapping, or pass --remap for a new one"
_MISFITS = {"bad-mapping", "missing-table", "missing-column", "unknown-value"}


class TableProblem(NamedTuple):
    """A problem that was built from tables, and the mapping that built it."""

    text: str
    mapping: Path
    task: str  # the words that the mapping was written for
    warnings: tuple[Finding, ...]
    calls: int  # to the model; 0 when a saved mapping was used
    tokens: int


@planner_errors()
def problem_from_tables(
    world: Location,
    tables: Sequence[Location],
    *,
    task: str = "",
    out: Location | None = None,
    mapping: Location | None = None,
    remap: bool = False,
    decimal: Literal["point", "comma"] | None = None,
    encoding: str | None = None,
    model: "ModelSettings | str | None" = None,
    progress: Callable[[str], None] = lambda news: None,
) -> TableProblem:
    """Builds a problem for a world's folder or a domain's file, and saves it as the new file `out`, if given.

    A model is asked only if no mapping is saved for the task, or with `remap`. The mapping is kept in the
    world, or in the file `mapping`. `decimal` settles numbers such as 1,234, and `encoding` is that of
    the CSV files that are not Unicode.

    Raises InputError, with a finding for each bad cell; LimitError when a budget is spent; and WorldgenError
    if the model wrote nothing usable.
    """
    task = " ".join(task.split())
    if isinstance(tables, str | os.PathLike) or not tables:
        raise InputError("give the tables as a list of one or more files")
    if len(task) > MAX_TASK_CHARACTERS:
        raise InputError(f"the task is longer than {MAX_TASK_CHARACTERS:,} characters")
    if decimal not in _DECIMAL_MARKS:
        raise InputError(f"decimal is point or comma, not {decimal!r}")
    if out:
        require_no_file(out)
    source = read_text(file := domain_file(world))
    domain = parse_domain(source, os.fspath(file)).value
    sheets = read_sheets([*map(Path, tables)], encoding)
    path = Path(mapping) if mapping else _mapping_path(Path(world), task)
    if out and Path(out).resolve() == path.resolve():
        raise InputError(f"{out} is where the mapping is kept; choose another name for the problem")

    def apply(parsed: ParsedMapping) -> tuple[str, list[Finding]]:
        text, warnings = build_problem(parsed, sheets, domain, _DECIMAL_MARKS[decimal])
        return text, [*warnings, *check_problem(text, domain, os.fspath(out or "problem.pddl"))]

    calls = tokens = 0
    if remap or not path.exists():
        from worldgen.llm import Client, ModelSettings  # slow to import, and a saved mapping needs neither
        from worldgen.tables.writing import write_mapping

        try:
            client = Client(ModelSettings.given(model))
        except InputError as error:
            cause = (
                "--remap needs a model" if remap else f"no mapping is saved{' for this task' * bool(task)}"
            )
            raise InputError(f"{cause}, and {error}") from None
        spec = World(Path(world)).spec_path
        texts = {
            "domain": source,
            "spec": read_text(spec) if spec.is_file() else "",
            "task": task or _task_of(path),
        }
        written = write_mapping(client, domain, texts, sheets, lambda parsed: apply(parsed)[1], progress)
        with claimed(path, wait=True):  # another task may have taken the name meanwhile
            path = path if mapping else _mapping_path(Path(world), task)
            if path.exists():
                set_aside(path)
            save_mapping(path, written)
        calls, tokens = client.calls, client.tokens

    saved = load_mapping(path)
    if task and task != saved.task:
        raise InputError(f"{path} was written for another task; leave the task out, or pass --remap")
    try:
        text, warnings = apply(parse_mapping(saved, domain, str(path)))
    except InputError as error:
        findings = [*encoding_warnings(sheets), *error.findings]
        if any(finding.code in _MISFITS for finding in findings):
            findings.append(Finding("warning", "saved-mapping", _ADVICE, str(path)))
        raise InputError("\n".join(map(str, findings)), findings) from None
    if out:
        write_new(Path(out), text)
    return TableProblem(text, path, saved.task, (*encoding_warnings(sheets), *warnings), calls, tokens)


def _mapping_path(world: Path, task: str) -> Path:
    """The first mapping is the default. Each further task has its own: mapping-2.json, and so on."""
    first = world / "mapping.json" if world.is_dir() else world.with_suffix(".mapping.json")
    if not task:
        return first
    pattern = re.compile(rf"{re.escape(first.stem)}(-\d+)?\.json")
    saved = [path for path in sorted(first.parent.iterdir()) if pattern.fullmatch(path.name)]
    return next((path for path in saved if _task_of(path) == task), unused_path(first))


def _task_of(path: Path) -> str:
    """Nothing for a mapping that is missing or cannot be read, so that it can still be replaced."""
    try:
        return load_mapping(path).task
    except InputError:
        return ""
