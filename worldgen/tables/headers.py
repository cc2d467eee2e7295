"""Finds a sheet's header, and so makes a table of it."""

import re
from collections.abc import Collection
from itertools import islice
from statistics import median_high
from typing import NamedTuple, TypeAlias

from worldgen.findings import Finding
from worldgen.tables.cells import Cell, decimal_marks, folded, is_number
from worldgen.tables.faults import Faults
from worldgen.tables.sheets import Sheet
from worldgen.tables.workbooks import StoredNumber

CORNER = "row"  # the name of a first column that has none, as in a matrix
_ROWS_SEARCHED = 50
_TOTAL = re.compile(r"(grand |sub)?totals?|sum|summe|gesamt|totale|totaal|итого|合计|合計")

Row: TypeAlias = dict[str, Cell]  # by folded column name


class Header(NamedTuple):
    row: int
    names: list[str]  # folded; nothing for a column without a name

    @property
    def columns(self) -> list[str]:
        return [name for name in self.names if name]


def find_header(sheet: Sheet, expected: Collection[str] = ()) -> Header:
    """The first row with most of the expected names or, if none has any, the first that looks like one."""
    top = dict(islice(sheet.rows.items(), _ROWS_SEARCHED))
    shared = {number: len(set(map(folded, row)).intersection(expected)) for number, row in top.items()}
    number = max(shared, key=shared.__getitem__) if any(shared.values()) else _likely_header(top)
    first, *others = map(folded, sheet.rows[number])
    is_corner = not first and any(row[0].strip() for below, row in sheet.rows.items() if below > number)
    return Header(number, [CORNER if is_corner else first, *others])


def _likely_header(rows: dict[int, list[str]]) -> int:
    """A title is narrower than the rows, or has an empty row below it."""
    filled = {number: sum(bool(text.strip()) for text in row) for number, row in rows.items()}
    usual = median_high(filled.values())
    wide = [number for number, row in rows.items() if filled[number] + (not row[0].strip()) >= usual]
    return next((number for number in wide[:3] if number + 1 in rows), wide[0])


def read_rows(sheet: Sheet, header: Header, decimal_mark: str, faults: Faults) -> list[Row]:
    """The rows below the header, less repeats of the header and rows of totals."""
    width, titles = len(header.names), sheet.rows[header.row]
    body = {}
    for number, texts in sheet.rows.items():
        if number <= header.row or texts == titles:
            continue
        if sheet.separator and "".join(texts[width:]).strip():
            message = f"row {number} has {len(texts)} cells, and the header has {width}"
            hint = f"put quotes around a cell that holds {sheet.separator!r}"
            faults.add(Finding("error", "bad-row", message, sheet.file, number, hint=hint))
        elif _is_total(texts):
            message = f"row {number} is taken as a total, and left out"
            faults.add(Finding("warning", "total-row", message, sheet.file, number))
        else:
            body[number] = texts + [""] * (width - len(texts))

    rows: dict[int, Row] = {number: {} for number in body}
    for index, name in enumerate(header.names):
        if name:
            mark = decimal_mark or _decimal_mark([texts[index] for texts in body.values()], sheet.separator)
            for number, texts in body.items():
                own = "." if isinstance(texts[index], StoredNumber) else mark
                title = titles[index].strip() or name
                rows[number][name] = Cell(texts[index], sheet.file, number, index + 1, title, own)
    return list(rows.values())


def _is_total(texts: list[str]) -> bool:
    label, *others = [text for text in texts if text.strip()]
    return bool(_TOTAL.fullmatch(folded(label).rstrip(":")) and others and all(map(is_number, others)))


def _decimal_mark(column: list[str], separator: str) -> str:
    """The mark that the column's other numbers show. Commas between cells go with decimal points."""
    marked = [text for text in column if not isinstance(text, StoredNumber) and re.search("[.,]", text)]
    if marks := decimal_marks(marked):
        return marks.pop() if len(marks) == 1 else ""
    return "." if separator == "," and not any("," in text for text in marked) else ""
