"""The rows that a rule applies to, and what a template's words and numbers are in one of them."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

from worldgen.findings import Finding
from worldgen.tables.cells import Cell, folded, quoted
from worldgen.tables.faults import BadCell, Faults
from worldgen.tables.headers import Row
from worldgen.tables.mapping import Filter
from worldgen.tables.rules import CELL, COLUMN, MINUTES, NEXT, POSITION, UNIT, ParsedMapping, ParsedRule
from worldgen.tables.templates import Hole, Word

_VALUES_LISTED = 12


class Rows:
    def __init__(self, mapping: ParsedMapping, tables: dict[str, list[Row]], faults: Faults) -> None:
        self._file, self._tables, self._faults = mapping.file, tables, faults
        self._lookups: dict[str, dict[str, Cell]] = {
            folded(name): {folded(key): Cell(value) for key, value in entries.items()}
            for name, entries in mapping.source.lookups.items()
        }
        for name, lookup in mapping.source.table_lookups.items():
            entries = self._lookups.setdefault(folded(name), {})
            for row in tables[lookup.table]:
                key, value = row[folded(lookup.key)], row[folded(lookup.value)]
                if folded((first := entries.setdefault(folded(key.text), value)).text) != folded(value.text):
                    message = f"{quoted(key.text)} has another {lookup.value} in {first.place}"
                    faults.add(key.finding("repeated-name", message))

    def of(self, rule: ParsedRule) -> list[Row]:
        """Its table's rows, unpivoted, split and filtered by `where`. With no table, one empty row."""
        source = rule.source
        if not source.table:
            return [{}]
        rows: Iterable[Row] = (
            {POSITION: any_cell(row)._replace(text=str(position)), **row}
            for position, row in enumerate(self._tables[source.table], 1)
        )
        if source.unpivot is not None:
            rows = _unpivoted(rows, {POSITION, *map(folded, source.unpivot)})
        for column, separators in source.split.items():
            rows = _split(rows, folded(column), separators)
        for column, wanted in source.where.items():
            rows = [row for row in rows if self._passes(row[folded(column)], wanted)]
        if any(hole.column.startswith(NEXT) for hole in rule.holes):
            return [row | {NEXT + name: after[name] for name in after} for row, after in pairwise(rows)]
        return list(rows)

    def cell(self, word: Word, row: Row) -> Cell:
        """The word's text, at the place of its first hole. Raises BadCell."""
        cells = [self._converted(part, row) if isinstance(part, Hole) else Cell(part) for part in word.parts]
        first = next((cell for cell in cells if cell.row), Cell("", self._file))
        return first._replace(text="".join(cell.filled().strip() for cell in cells))

    def _converted(self, hole: Hole, row: Row) -> Cell:
        cell = row[hole.column]
        for name in hole.conversions:
            if name in self._lookups:
                cell = self._looked_up(cell, name)
            elif name == MINUTES:
                cell = cell._replace(text=str(cell.minutes()))
            else:
                cell = cell._replace(text=folded(cell.text).removesuffix(name.removeprefix(UNIT)))
        return cell

    def _looked_up(self, cell: Cell, name: str) -> Cell:
        entries = self._lookups[name]
        if (found := entries.get(folded(cell.text))) is None:
            cell.filled()
            raise BadCell(_unknown(cell, f"the lookup {name}", entries))
        return found if found.row else cell._replace(text=found.text, decimal_mark=".")

    def _passes(self, cell: Cell, wanted: Filter) -> bool:
        text = folded(cell.text)
        if text in map(folded, wanted.skip or ()):
            return False
        if wanted.keep is None or text in map(folded, wanted.keep):
            return True
        if wanted.skip is not None:
            self._faults.add(_unknown(cell, "the filter", [*wanted.keep, *wanted.skip]))
        return False


def any_cell(row: Row) -> Cell:
    return next(iter(row.values()))


def _unknown(cell: Cell, where: str, known: Iterable[str]) -> Finding:
    hint = f"it has {', '.join(map(quoted, islice(known, _VALUES_LISTED)))}"
    return cell.finding("unknown-value", f"{quoted(cell.text)} is not in {where}", hint)


def _unpivoted(rows: Iterable[Row], kept: set[str]) -> Iterator[Row]:
    for row in rows:
        own = {name: row[name] for name in row if name in kept}
        for name, cell in row.items():
            if name not in kept:
                yield {**own, COLUMN: cell._replace(text=cell.header), CELL: cell}


def _split(rows: Iterable[Row], column: str, separators: str) -> Iterator[Row]:
    between = re.compile(f"[{re.escape(separators)}\n]")
    for row in rows:
        for item in between.split(row[column].text):
            if item.strip():
                yield {**row, column: row[column]._replace(text=item)}
