"""Has a model write the mapping, and repair it from what applying it shows."""

from collections.abc import Callable

from pydantic import ValidationError

from worldgen.errors import InputError, WorldgenError
from worldgen.files import describe
from worldgen.findings import Finding, printable
from worldgen.llm import Client, Prompts, UnusableReply, json_in
from worldgen.runs.events import Message
from worldgen.tables.checking import UNDECIDED
from worldgen.tables.faults import refusal
from worldgen.tables.headers import find_header
from worldgen.tables.mapping import FORMAT, Mapping
from worldgen.tables.rules import ParsedMapping, parse_mapping
from worldgen.tables.samples import by_table_name, sample
from worldgen.tables.sheets import Sheet
from worldgen_planner import Domain

ROUNDS = 4
MAX_SHEETS = 40
_PROMPTS = Prompts("worldgen.tables")
_FILE = "the mapping"
_ERRORS_SHOWN = 12
_ALIKE_SHOWN = 2
# These say that the mapping cannot be right, whatever the rows hold.
_FATAL = {"unusable-reply", "bad-mapping", "missing-table", "missing-column"}
_HARMLESS = {UNDECIDED, "unused-table", "rows-left-out", "total-row", "similar-names"}


class NoMappingWritten(WorldgenError):
    """None of the model's replies fits the domain and the tables."""

    exit_code = 1


def write_mapping(
    client: Client,
    domain: Domain,
    context: dict[str, str],
    sheets: list[Sheet],
    apply: Callable[[ParsedMapping], list[Finding]],
    progress: Callable[[str], None],
) -> Mapping:
    """`context` has the texts of the domain, the spec and the task. `apply` returns warnings or raises.

    The fault may lie in the tables, so a mapping that the model repeats after seeing the errors is taken.
    """
    if len(sheets) > MAX_SHEETS:
        raise InputError(f"there are {len(sheets)} tables, and a mapping is written for at most {MAX_SHEETS}")
    tables = by_table_name(sheets)
    samples = [sample(name, sheet) for name, sheet in tables.items()]
    opening = [
        Message(role="system", content=_PROMPTS.render("mapping")),
        Message(role="user", content=_PROMPTS.render("tables", samples=samples, **context)),
    ]
    repair: list[Message] = []
    earlier: list[Mapping] = []
    usable = None
    for number in range(1, ROUNDS + 1):
        reply = client.ask("mapper", [*opening, *repair]).reply
        try:
            parsed = _read(reply, domain, tables, context["task"])
            is_repeat = parsed.source in earlier
            earlier.append(parsed.source)
            doubts = [warning for warning in apply(parsed) if warning.code not in _HARMLESS]
            usable = parsed.source
        except InputError as error:
            doubts = list(error.findings)
        if not any(doubt.code in _FATAL for doubt in doubts) and (not doubts or is_repeat):
            return parsed.source
        progress(printable(f"mapping {number} fails: {doubts[0].message[:200]}"))
        request = _PROMPTS.render("repair", errors=_shown(doubts, tables))
        repair = [Message(role="assistant", content=reply), Message(role="user", content=request)]
    if usable:
        return usable
    message = f"the model wrote no mapping that fits in {ROUNDS} tries"
    raise NoMappingWritten(
        f"{message}: {doubts[0].message}", [*doubts, Finding("error", "no-mapping", message)]
    )


def _read(reply: str, domain: Domain, tables: dict[str, Sheet], task: str) -> ParsedMapping:
    """The reply's mapping, with the task and the headers that it is for."""
    try:
        parsed = parse_mapping(Mapping.model_validate(json_in(reply)), domain, _FILE)
    except (UnusableReply, ValidationError) as error:
        cause = describe(error) if isinstance(error, ValidationError) else error
        raise refusal([Finding("error", "unusable-reply", f"the reply is not a mapping: {cause}")]) from None
    if unknown := sorted(parsed.columns.keys() - tables.keys()):
        message = f"there is no table {', '.join(unknown)}; the tables are {', '.join(tables)}"
        raise refusal([Finding("error", "bad-mapping", message)])
    headers = {
        name: find_header(sheet, parsed.columns.get(name, ())).columns for name, sheet in tables.items()
    }
    stamped = parsed.source.model_copy(update={"format": FORMAT, "task": task, "tables": headers})
    return parsed._replace(source=stamped)


def _shown(doubts: list[Finding], tables: dict[str, Sheet]) -> list[str]:
    """A few of each kind in each column, so that many bad rows cost no more tokens than a few."""
    names = {sheet.file: f"table {name}: " for name, sheet in tables.items()}
    kinds: dict[object, list[Finding]] = {}
    for doubt in doubts:
        kinds.setdefault((doubt.file, doubt.code, doubt.column) if doubt.line else doubt.message, []).append(
            doubt
        )
    lines = []
    for alike in list(kinds.values())[:_ERRORS_SHOWN]:
        for doubt in alike[:_ALIKE_SHOWN]:
            lines.append(
                f"{names.get(doubt.file, '')}{doubt.message[:600]}" + f" ({doubt.hint})" * bool(doubt.hint)
            )
        if len(alike) > _ALIKE_SHOWN:
            lines.append(f"and {len(alike) - _ALIKE_SHOWN} more like these")
    return lines
