"""Decides which sheet is which of the mapping's tables: by its columns, and only then by its name."""

from typing import NamedTuple

from worldgen.findings import Finding
from worldgen.tables.cells import folded, quoted
from worldgen.tables.faults import Faults
from worldgen.tables.headers import Header, find_header
from worldgen.tables.rules import ParsedMapping
from worldgen.tables.sheets import Sheet
from worldgen_planner.diagnostics import did_you_mean


class Match(NamedTuple):
    table: str
    sheet: Sheet
    header: Header
    columns_fit: tuple[bool, float]  # whether it has all that are needed, and the share that both have
    name_fit: int

    @property
    def fit(self) -> tuple[float, int, bool]:
        """The share comes first, or a wide table that lost a column would be taken for a narrow one."""
        return self.columns_fit[1], self.name_fit, self.columns_fit[0]


def match_sheets(mapping: ParsedMapping, sheets: list[Sheet], faults: Faults) -> list[Match]:
    """One for each table that the mapping reads. Raises InputError if one is missing or in doubt."""
    needed = mapping.columns
    known = {
        table: {*map(folded, mapping.source.tables.get(table, ())), *needed.get(table, ())}
        for table in (*needed, *mapping.source.tables)
    }
    pairs = [
        _match(table, sheet, known[table], needed.get(table, set())) for table in known for sheet in sheets
    ]
    pending = sorted((pair for pair in pairs if pair.columns_fit[1]), key=lambda pair: pair.fit, reverse=True)
    chosen: list[Match] = []
    while pending:
        best, *others = pending
        chosen.append(best)
        pending = [one for one in others if one.table != best.table and one.sheet is not best.sheet]
        for rival in others:
            if (
                rival.sheet is best.sheet
                and rival.fit == best.fit
                and {best.table, rival.table} & set(needed)
            ):
                message = f"its columns fit both the table {best.table} and the table {rival.table}"
                hint = "put the name of the right one in the name of the file or sheet"
                faults.add(Finding("error", "ambiguous-table", message, best.sheet.file, hint=hint))

    used = {match.table: match for match in chosen if match.table in needed}
    for table in needed.keys() - used.keys():
        message = f"no file is the table {table}, with the columns {', '.join(sorted(needed[table]))}"
        faults.add(Finding("error", "missing-table", message, mapping.file))
    for match in used.values():
        _check_columns(match, needed[match.table], faults)
    for sheet in sheets:
        if not any(match.sheet is sheet for match in used.values()):
            is_spare = not any(match.sheet is sheet for match in chosen)
            faults.add(_unused(sheet, [pair for pair in pairs if is_spare and pair.sheet is sheet], used))
    faults.warnings()
    return list(used.values())


def _match(table: str, sheet: Sheet, known: set[str], needed: set[str]) -> Match:
    header = find_header(sheet, known)
    columns = set(header.columns)
    share = len(columns & known) / max(1, len(columns | known))
    wanted, name = folded(table), folded(sheet.name)
    return Match(table, sheet, header, (needed <= columns, share), (wanted in name) * len(wanted))


def _check_columns(match: Match, needed: set[str], faults: Faults) -> None:
    header, file = match.header, match.sheet.file
    for column in sorted(needed):
        if column not in header.names:
            message = f"the table {match.table} needs a column {quoted(column)}"
            hint = did_you_mean(column, header.columns) or f"row {header.row} has {', '.join(header.columns)}"
            faults.add(Finding("error", "missing-column", message, file, header.row, hint=hint))
        elif header.names.count(column) > 1:
            message = f"{header.names.count(column)} columns are called {quoted(column)}; rename all but one"
            faults.add(Finding("error", "ambiguous-column", message, file, header.row))


def _unused(sheet: Sheet, pairs: list[Match], used: dict[str, Match]) -> Finding:
    for pair in pairs:
        if (taken := used.get(pair.table)) and pair.columns_fit == taken.columns_fit:
            message = f"both this and {taken.sheet.file} fit the table {pair.table}; give only one"
            return Finding("error", "ambiguous-table", message, sheet.file)
    return Finding("warning", "unused-table", "the mapping takes nothing from this table", sheet.file)
