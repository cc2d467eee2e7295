"""Reads CSV and XLSX files into rows of text. It knows nothing of headers."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import chardet

from worldgen.errors import InputError
from worldgen.findings import Finding
from worldgen.tables.faults import refusal
from worldgen.tables.workbooks import read_workbook

MAX_BYTES = 20 * 2**20
MAX_ROWS = 100_000
MAX_COLUMNS = 1000
_SEPARATORS = "\t;|,"  # in a tie the comma loses, since it may be a decimal mark
_ROWS_SAMPLED = 200
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# A table has too few words to choose among all encodings, so these are Excel's commonest.
_LEGACY = ("cp1252", "cp1251", "gb18030", "cp932", "cp949")
_OTHER_FORMATS = {".xls", ".xlsb", ".ods", ".numbers", ".pdf", ".json"}


class Sheet(NamedTuple):
    file: str  # as messages show it: "orders.csv" or "week.xlsx[Orders]"
    name: str
    rows: dict[int, list[str]]  # those that are not empty, by the number that a spreadsheet shows
    separator: str = ""  # of a CSV file
    guessed_encoding: str = ""  # of a CSV file that is not Unicode


def read_sheets(paths: Sequence[Path], encoding: str | None = None) -> list[Sheet]:
    """One for each CSV file, and for each visible sheet of a workbook. Raises InputError for all files.

    `encoding` is that of the CSV files that are not Unicode.
    """
    sheets, faults = [], []
    for path in {path.resolve(): path for path in paths}.values():
        try:
            sheets += _read(path, encoding)
        except OSError as error:
            faults.append(Finding("error", "bad-table", f"cannot read it: {error.strerror}", str(path)))
        except InputError as error:
            faults.append(Finding("error", "bad-table", str(error), str(path)))
    if faults:
        raise refusal(faults)
    return sheets


def encoding_warnings(sheets: list[Sheet]) -> Iterator[Finding]:
    hint = "if names come out wrong, save it as CSV UTF-8, or pass --encoding"
    for sheet in sheets:
        if sheet.guessed_encoding:
            message = f"it is not Unicode, and is read as {sheet.guessed_encoding}, which is a guess"
            yield Finding("warning", "guessed-encoding", message, sheet.file, hint=hint)


def _read(path: Path, encoding: str | None) -> list[Sheet]:
    if path.suffix.lower() in _OTHER_FORMATS:
        raise InputError(f"{path.suffix} files are not read; save it as CSV or XLSX")
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"it is larger than the limit of {MAX_BYTES >> 20} MB")
    is_workbook = path.suffix.lower() in (".xlsx", ".xlsm") or data.startswith(b"PK\x03\x04")
    found = _workbook(path, data) if is_workbook else [_csv(path, data, encoding)]
    if not (sheets := [sheet for sheet in found if sheet.rows]):
        raise InputError("it is empty; even a table with no rows needs its header")
    return sheets


def _csv(path: Path, data: bytes, given: str | None) -> Sheet:
    legacy = (given,) if given else _LEGACY
    try:
        found = chardet.detect(
            data,
            max_bytes=MAX_BYTES,
            include_encodings=_UNICODE + legacy,
            no_match_encoding=legacy[0],
            prefer_superset=False,
        )
        if (encoding := found["encoding"]) is None:
            raise InputError("it is neither text nor a workbook; save it as CSV or XLSX")
        text = data.decode(encoding).removeprefix("\ufeff")
    except ValueError as error:
        raise InputError(f"its text cannot be read ({error}); save it as CSV UTF-8") from None
    guess = "" if given or encoding.lower() in _UNICODE else encoding
    scores = {separator: _regularity(text, separator) for separator in _SEPARATORS}
    separator = max(scores, key=scores.__getitem__) if any(map(any, scores.values())) else ","
    return Sheet(str(path), path.stem, _numbered(_records(text, separator, strict=True)), separator, guess)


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
    found = read_workbook(data, _numbered)
    if len(found) == 1:
        return [Sheet(str(path), path.stem, rows) for rows in found.values()]
    return [Sheet(f"{path}[{title}]", title, rows) for title, rows in found.items()]


def _numbered(records: Iterable[list[str]]) -> dict[int, list[str]]:
    rows = {}
    for number, row in enumerate(records, 1):
        if "".join(row).strip():
            rows[number] = row
        if len(rows) > MAX_ROWS or "".join(row[MAX_COLUMNS:]).strip():
            raise InputError(f"it is past the limit of {MAX_ROWS:,} rows or {MAX_COLUMNS:,} columns")
    return rows
