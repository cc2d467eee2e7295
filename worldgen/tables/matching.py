"""Decides which sheet is which of the mapping's tables: by its columns, and only then by its name."""

from collections.abc import Container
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
    share: float  # of all the columns of either, those that both have
    name_fit: int  # the length of the table's name, if the sheet's name holds it
    is_complete: bool  # whether the sheet has every column that the rules read

    @property
    def fit(self) -> tuple[float, int, bool]:
        """The share comes first, or a wide table that lost a column would be taken for a narrow one."""
        return self.share, self.name_fit, self.is_complete


def match_sheets(mapping: ParsedMapping, sheets: list[Sheet], faults: Faults) -> list[Match]:
    """One for each table that the mapping reads. Raises InputError if one is missing or in doubt."""
    needed = mapping.columns
    candidates = [match for sheet in sheets for match in _candidates(mapping, sheet)]
    chosen = _best_first(candidates, needed, faults)
    used = {match.table: match for match in chosen if match.table in needed}
    for table in needed.keys() - used.keys():
        message = f"no file is the table {table}, with the columns {', '.join(sorted(needed[table]))}"
        faults.add(Finding("error", "missing-table", message, mapping.file))
    unpivoted = {rule.table for rule in mapping.source.rules if rule.unpivot is not None}
    for match in used.values():
        read = needed[match.table].union(match.header.columns if match.table in unpivoted else ())
        _check_columns(match, read, faults)
    for sheet in sheets:
        if not any(match.sheet is sheet for match in used.values()):
            own = [match for match in chosen if match.sheet is sheet]
            faults.add(_unused(sheet, own or [one for one in candidates if one.sheet is sheet], used))
    faults.raise_errors()
    return list(used.values())


def _candidates(mapping: ParsedMapping, sheet: Sheet) -> list[Match]:
    """The tables that the sheet is most like, and those that it is named after."""
    matches, columns = [], mapping.columns
    for table in {**columns, **mapping.source.tables}:
        needed = columns.get(table, set())
        known = needed.union(map(folded, mapping.source.tables.get(table, ())))
        header = find_header(sheet, known)
        if shared := known.intersection(header.columns):
            share = len(shared) / len(known.union(header.columns))
            name_fit = len(table) if folded(table) in folded(sheet.name) else 0
            matches.append(Match(table, sheet, header, share, name_fit, needed <= shared))
    best = max((match.share for match in matches), default=0)
    return [match for match in matches if match.share == best or match.name_fit]


def _best_first(candidates: list[Match], needed: Container[str], faults: Faults) -> list[Match]:
    """Pairs each table with at most one sheet, and each sheet with at most one table."""
    pending = sorted(candidates, key=lambda match: match.fit, reverse=True)
    chosen = []
    while pending:
        best, *others = pending
        chosen.append(best)
        pending = [one for one in others if one.table != best.table and one.sheet is not best.sheet]
        for rival in others:
            matters = best.table in needed or rival.table in needed
            if matters and rival.sheet is best.sheet and rival.fit == best.fit:
                message = f"its columns fit both the table {best.table} and the table {rival.table}"
                hint = "put the name of the right one in the name of the file or sheet"
                faults.add(Finding("error", "ambiguous-table", message, best.sheet.file, hint=hint))
    return chosen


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
        if (taken := used.get(pair.table)) and pair.is_complete and pair.share == taken.share:
            message = f"both this and {taken.sheet.file} fit the table {pair.table}; give only one"
            return Finding("error", "ambiguous-table", message, sheet.file)
    return Finding("warning", "unused-table", "the mapping takes nothing from this table", sheet.file)
