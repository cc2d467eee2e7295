"""One cell, and its text as a name, a number or a time."""

import json
import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from worldgen.findings import Finding
from worldgen.tables.faults import BadCell
from worldgen_planner.arithmetic import LARGEST

_INVISIBLE = dict.fromkeys(map(ord, "\0\u00ad\u200b\u200e\u200f\u2060\ufeff"))
_SPREADSHEET_ERROR = re.compile(r"#(N/A|NV|[A-Z/0]+[!?])|#{3,}")
_MARKS = str.maketrans("\u2212\uff0d\uff0e\uff0c\uff05", "--.,%")  # the minus sign, and full-width forms
_SIGNS = "%$€£¥ "
_SHOWN_CHARACTERS = 60


def _pattern(decimal: str, groups: str) -> re.Pattern[str]:
    whole = rf"\d{{0,30}}|(?!0)\d{{1,3}}(?:[{groups} '\u2019]\d{{3}}){{1,9}}"
    return re.compile(rf"([-+]?)(?=[{decimal}]?\d)({whole})(?:[{decimal}](\d{{0,30}}))?(e[-+]?\d{{1,3}})?")


_NUMBERS = {".": _pattern(".", ","), ",": _pattern(",", ".")}  # by decimal mark


class Cell(NamedTuple):
    text: str
    file: str = ""
    row: int = 0  # 0 for a word of the mapping itself
    column: int = 0
    header: str = ""
    decimal_mark: str = ""  # settles numbers such as 1,234; nothing if it is not known

    @property
    def place(self) -> str:
        return f"{self.file}, row {self.row}" if self.row else self.file

    def finding(self, code: str, message: str, hint: str = "") -> Finding:
        where = f"row {self.row}, column {quoted(self.header)}: " if self.row else ""
        return Finding("error", code, where + message, self.file, self.row, self.column, hint)

    def filled(self) -> str:
        """Its text. Raises BadCell if it holds nothing."""
        if not folded(self.text):
            raise BadCell(self.finding("bad-cell", "the cell is empty"))
        if _SPREADSHEET_ERROR.fullmatch(self.text.strip()):
            raise BadCell(self.finding("bad-cell", f"{quoted(self.text)} is a spreadsheet's error"))
        return self.text

    def number(self) -> Decimal:
        readings = _readings(self.filled())
        if not readings:
            raise BadCell(self.finding("bad-cell", f"{quoted(self.text)} is not a number"))
        if len(set(readings.values())) > 1 and not self.decimal_mark:
            message = f"{quoted(self.text)} may be {readings['.']} or {readings[',']}"
            raise BadCell(
                self.finding("ambiguous-number", message, "pass --decimal point or --decimal comma")
            )
        number = readings.get(self.decimal_mark, next(iter(readings.values())))
        if abs(number) > LARGEST:
            raise BadCell(self.finding("bad-cell", f"{quoted(self.text)} is past the limit of {LARGEST:,}"))
        return number

    def minutes(self) -> int:
        """Of a duration or since midnight, as in 1:30 or 2:15 PM."""
        if not (match := re.fullmatch(r"(\d{1,4}):([0-5]\d)(?::00)? ?([ap]m)?", folded(self.filled()))):
            raise BadCell(self.finding("bad-cell", f"{quoted(self.text)} is not a time such as 8:30"))
        hours = int(match[1]) % 12 + 12 * (match[3] == "pm") if match[3] else int(match[1])
        return 60 * hours + int(match[2])


@lru_cache(maxsize=2**16)
def folded(text: str) -> str:
    """Texts that differ only in letter case, spacing or the way an accent is stored fold to the same."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_INVISIBLE).casefold().split())


def quoted(text: str) -> str:
    shown = text.strip()
    return json.dumps(
        shown[:_SHOWN_CHARACTERS] + "..." * (len(shown) > _SHOWN_CHARACTERS), ensure_ascii=False
    )


def is_number(text: str) -> bool:
    return bool(_readings(text))


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """The marks of those numbers that can be read in only one way."""
    return {mark for text in texts if len(readings := _readings(text)) == 1 for mark in readings}


def _readings(text: str) -> dict[str, Decimal]:
    """The number that the text is under each decimal mark that fits it."""
    bare = " ".join(text.translate(_INVISIBLE).translate(_MARKS).lower().split()).strip(_SIGNS)
    readings = {}
    for mark, pattern in _NUMBERS.items():
        if match := pattern.fullmatch(bare):
            sign, whole, fraction, exponent = match.groups("")
            digits = re.sub(r"\D", "", whole)
            readings[mark] = Decimal(f"{sign}{digits}.{fraction}{exponent}")
    return readings
