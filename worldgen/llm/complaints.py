"""Reads a server's refusal, in the shapes that real servers give it, and says what caused it."""

import json
import math
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import Any

from worldgen.llm import wordings

NO_ANSWER = 0  # in place of a status

_SET_UP_STATUSES = (401, 403, 404, 405, 407, 410)
_BUSY_STATUSES = (NO_ANSWER, 408, 409, 425, 429)
_DELAY = re.compile(r"(?:retryDelay\W+|(?:try again|retry) (?:in|after) )((?:[\d.]+ ?[a-z]+)+)", re.I)
_UNIT_SECONDS = {"ms": 0.001, "mil": 0.001, "s": 1, "sec": 1, "m": 60, "min": 60, "h": 3600, "hou": 3600}


class Cause(Enum):
    CUT_OFF = auto()  # the model ran, and reached the limit on its reply
    BUSY = auto()
    OVERFLOW = auto()
    FILTERED = auto()
    BAD_REQUEST = auto()  # nothing says that another prompt would fare the same
    NO_CREDIT = auto()
    BAD_SET_UP = auto()


@dataclass(frozen=True)
class Complaint:
    status: int
    text: str
    wait: float | None = None  # the seconds that the server asks for

    @property
    def cause(self) -> Cause:
        status, text = self.status, self.text
        if status == 402 or (wordings.NO_CREDIT.search(text) and self.wait is None):
            return Cause.NO_CREDIT
        if status in _BUSY_STATUSES and not wordings.NEVER_FITS.search(text):
            return Cause.BUSY
        if wordings.CUT_OFF.search(text):
            return Cause.CUT_OFF
        if status == 413 or wordings.OVERFLOW.search(text):
            return Cause.OVERFLOW
        if wordings.FILTERED.search(text):
            return Cause.FILTERED
        if status >= 500:
            return Cause.BUSY
        if status in _SET_UP_STATUSES or wordings.BAD_SET_UP.search(text):
            return Cause.BAD_SET_UP
        return Cause.BAD_REQUEST


def complaint_in(status: int, headers: Mapping[str, str], body: str) -> Complaint | None:
    """Returns None for a success. A router that has sent 200 already puts the real status in the body."""
    error = _error_in(body)
    if status < 400:
        code = str(error.get("code"))
        if not re.fullmatch(r"[45]\d\d", code) and not error.get("message"):
            return None
        status = int(code) if code.isdecimal() else 502
    metadata = error.get("metadata")
    upstream = metadata.get("raw") if isinstance(metadata, dict) else None
    notes = [str(note) for note in (upstream, error.get("code")) if note and not str(note).isdecimal()]
    if error.get("type") == "insufficient_quota" != error.get("code"):
        notes.append(error["type"])
    text = " ".join([str(error.get("message") or body), *(f"({note})" for note in notes)])
    return Complaint(status, text, _asked_wait(headers, body))


def _error_in(body: str) -> dict[str, Any]:
    try:
        value = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    match value:
        case {"error": dict(error)} | [{"error": dict(error)}, *_]:
            return error
        case {"choices": [{"error": dict(error)}, *_]}:
            return error
        case {"object": "error"}:
            return dict(value)
    return {}


def _asked_wait(headers: Mapping[str, str], body: str) -> float | None:
    hints = (
        _seconds(headers.get("retry-after-ms", ""), 0.001),
        _seconds(headers.get("retry-after", "")),
        _seconds_until(headers.get("retry-after", "")),
        _delay_in(body),
    )
    return next((max(0.0, hint) for hint in hints if hint is not None), None)


def _seconds(number: str, unit: float = 1) -> float | None:
    try:
        return float(number) * unit if math.isfinite(float(number)) else None
    except ValueError:
        return None


def _seconds_until(date: str) -> float | None:
    try:
        return parsedate_to_datetime(date).timestamp() - time.time()
    except ValueError:
        return None


def _delay_in(body: str) -> float | None:
    """Reads "retryDelay": "7s", "try again in 1m2.5s" or "retry after 20 seconds"."""
    if not (delay := _DELAY.search(body)):
        return None
    parts = re.findall(r"([\d.]+) ?([a-z]+)", delay[1].lower())
    return sum(_seconds(number, _UNIT_SECONDS.get(unit[:3], 1)) or 0 for number, unit in parts)
