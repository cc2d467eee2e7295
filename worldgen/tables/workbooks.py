"""Reads the cells of an XLSX workbook as text."""

import io
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, time, timedelta
from decimal import Decimal
from typing import Any, TypeVar

from worldgen.errors import InputError

MAX_UNPACKED_BYTES = 100 * 2**20
_Rows = TypeVar("_Rows")


class StoredNumber(str):
    """The text of a number that a workbook holds as one, so its point is surely a decimal point."""


def read_workbook(data: bytes, collect: Callable[[Iterable[list[str]]], _Rows]) -> dict[str, _Rows]:
    """What `collect` makes of the rows of each visible sheet, by its title."""
    import openpyxl  # slow to import, and CSV files do not need it

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MB")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            return {
                sheet.title: collect(_rows(sheet))
                for sheet in book.worksheets
                if sheet.sheet_state == "visible"
            }
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged file causes
        raise InputError(f"it is damaged, has a password, or is not XLSX ({error})") from None


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs write a wrong size, which would cut rows off
    return ([_shown(cell) for cell in row] for row in sheet.iter_rows())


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
