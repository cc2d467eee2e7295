"""Reads CSV and XLSX files into rows of text. It knows nothing of headers."""

import csv
import io
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, time, timedelta
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import chardet
import openpyxl

from worldgen.errors import InputError
from worldgen.findings import Finding
from worldgen.tables.faults import refusal

MAX_BYTES = 20 * 2**20
MAX_UNPACKED_BYTES = 100 * 2**20
MAX_ROWS = 100_000
MAX_COLUMNS = 1000
_SEPARATORS = "\t;|,"  # in a tie the comma loses, since it may be a decimal mark
_ROWS_SAMPLED = 200
_OTHER_FORMATS = {".xls", ".xlsb", ".ods", ".numbers", ".pdf", ".json"}


class StoredNumber(str):
    """The text of a number that a workbook holds as one, so its point is surely a decimal point."""


class Sheet(NamedTuple):
    file: str  # as messages show it: "orders.csv" or "week.xlsx[Orders]"
    name: str
    rows: dict[int, list[str]]  # those that are not empty, by the number that a spreadsheet shows
    separator: str = ""  # of a CSV file


def read_sheets(paths: Sequence[Path]) -> list[Sheet]:
    """One for each CSV file, and for each visible sheet of a workbook. Raises InputError for all files."""
    sheets, faults = [], []
    for path in {path.resolve(): path for path in paths}.values():
        try:
            sheets += _read(path)
        except OSError as error:
            faults.append(Finding("error", "bad-table", f"cannot read it: {error.strerror}", str(path)))
        except InputError as error:
            faults.append(Finding("error", "bad-table", str(error), str(path)))
    if faults:
        raise refusal(faults)
    return sheets


def _read(path: Path) -> list[Sheet]:
    if path.suffix.lower() in _OTHER_FORMATS:
        raise InputError(f"{path.suffix} files are not read; save it as CSV or XLSX")
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"it is larger than the limit of {MAX_BYTES >> 20} MB")
    is_workbook = path.suffix.lower() in (".xlsx", ".xlsm") or data.startswith(b"PK\x03\x04")
    found = _workbook(path, data) if is_workbook else [_csv(path, data)]
    if not (sheets := [sheet for sheet in found if sheet.rows]):
        raise InputError("it is empty; even a table with no rows needs its header")
    return sheets


def _csv(path: Path, data: bytes) -> Sheet:
    encoding = chardet.detect(data, max_bytes=MAX_BYTES, prefer_superset=True)["encoding"]
    if encoding is None:
        raise InputError("it is neither text nor a workbook; save it as CSV or XLSX")
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise InputError("its text is damaged; save it as CSV UTF-8") from None
    scores = {separator: _regularity(text, separator) for separator in _SEPARATORS}
    separator = max(scores, key=scores.__getitem__) if any(map(any, scores.values())) else ","
    return Sheet(str(path), path.stem, _numbered(_records(text, separator, strict=True)), separator)


def _records(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    """Unless `strict`, a quote that is never closed takes in all later rows."""
    lines, count = io.StringIO(text, newline=None), 0
    try:
        for record in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict):
            count += 1
            yield record
    except csv.Error as error:
        raise InputError(f"row {count + 1} is not CSV ({error}); look for a stray quote") from None


def _regularity(text: str, separator: str) -> tuple[int, int]:
    """How many rows the separator cuts into the same number of cells, and that number.

    csv.Sniffer is misled by a title above the header, and takes a letter for the separator of one column.
    """
    widths = Counter(len(row) for row in islice(_records(text, separator), _ROWS_SAMPLED) if row)
    if widths.pop(1, 0) >= 2 * widths.total():
        return 0, 0
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _workbook(path: Path, data: bytes) -> list[Sheet]:
    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MB")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return [_worksheet(path, sheet, is_alone=len(visible) == 1) for sheet in visible]
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged file causes
        raise InputError(f"it is damaged, has a password, or is not XLSX ({error})") from None


def _worksheet(path: Path, sheet: Any, is_alone: bool) -> Sheet:
    sheet.reset_dimensions()  # some programs write a wrong size, which would cut rows off
    rows = _numbered([_shown(cell) for cell in row] for row in sheet.iter_rows())
    if is_alone:
        return Sheet(str(path), path.stem, rows)
    return Sheet(f"{path}[{sheet.title}]", sheet.title, rows)


def _shown(cell: Any) -> str:
    """The cell as a CSV export would have it, but with no digit rounded away."""
    value = cell.value
    if isinstance(value, int | float) and not isinstance(value, bool):
        is_percent = cell.number_format.endswith("%") and not cell.number_format.endswith("\\%")
        number = Decimal(f"{value:.15g}") * (100 if is_percent else 1)
        return StoredNumber(f"{number.normalize():f}" + "%" * is_percent)
    if isinstance(value, timedelta):
        return "{}:{:02}".format(*divmod(round(value.total_seconds() / 60), 60))
    if isinstance(value, datetime | time):
        return str(value).removesuffix(" 00:00:00").removesuffix(":00")
    return "" if value is None else str(value)


def _numbered(records: Iterable[list[str]]) -> dict[int, list[str]]:
    rows = {}
    for number, row in enumerate(records, 1):
        if "".join(row).strip():
            rows[number] = row
        if len(rows) > MAX_ROWS or "".join(row[MAX_COLUMNS:]).strip():
            raise InputError(f"it is past the limit of {MAX_ROWS:,} rows or {MAX_COLUMNS:,} columns")
    return rows
