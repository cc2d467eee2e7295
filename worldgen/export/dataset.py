"""Writes rows as they come. The files appear whole or not at all, and memory does not grow with them."""

import hashlib
import json
import sqlite3
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import BinaryIO, NamedTuple

from worldgen.errors import InputError
from worldgen.export.example import Exported, LeftOut
from worldgen.export.formats import FormatName, rows

_TEMPLATE_TOKENS = 16  # at most, that a chat template adds to a message


class Written(NamedTuple):
    files: dict[Path, int]  # with their numbers of rows
    left_out: dict[str, int]
    models: list[str]
    longest_row: int  # in characters
    tokens_needed: int


def validation_path(out: Path) -> Path:
    return out.with_stem(f"{out.stem}.validation")


def write_dataset(
    outcomes: Iterable[Exported], out: Path, format: FormatName, validation: float, max_length: int | None
) -> Written:
    """A file that would have no rows is not written: `datasets` cannot load one."""
    counts: Counter[Path] = Counter()
    left_out: Counter[str] = Counter()
    models: set[str] = set()
    files: dict[Path, BinaryIO] = {}
    longest = tokens_needed = 0
    with ExitStack() as stack:
        seen = stack.enter_context(closing(sqlite3.connect("")))  # a temporary database on disk
        seen.execute("CREATE TABLE digests (digest BLOB PRIMARY KEY) WITHOUT ROWID")
        for outcome in outcomes:
            if isinstance(outcome, LeftOut):
                left_out[outcome.what] += 1
                continue
            path = validation_path(out) if _fraction(outcome.task) < validation else out
            for row, texts in rows(outcome, format):
                line, length = _line(row), sum(map(len, texts))
                if max_length is not None and length > max_length:
                    left_out[f"rows of more than {max_length:,} characters"] += 1
                elif not _is_new(line, seen):
                    left_out["rows that repeat an earlier one"] += 1
                else:
                    if path not in files:
                        files[path] = _open_partial(path, stack)
                    files[path].write(line)
                    counts[path] += 1
                    models |= outcome.models
                    longest, tokens_needed = max(longest, length), max(tokens_needed, _most_tokens(texts))
        for file in files.values():
            file.close()
        for path, file in files.items():
            Path(file.name).replace(path)
    return Written(dict(sorted(counts.items())), dict(left_out), sorted(models), longest, tokens_needed)


def _most_tokens(texts: list[str]) -> int:
    """Holds whatever the tokenizer, since no token is shorter than a byte."""
    return sum(len(text.encode(errors="replace")) + _TEMPLATE_TOKENS for text in texts)


def _is_new(line: bytes, seen: sqlite3.Connection) -> bool:
    try:
        return bool(seen.execute("INSERT OR IGNORE INTO digests VALUES (?)", [_digest(line)]).rowcount)
    except sqlite3.OperationalError as error:
        raise InputError(
            f"cannot keep a temporary list of the rows: {error}; set TMPDIR to a roomy folder"
        ) from None


def _open_partial(path: Path, stack: ExitStack) -> BinaryIO:
    """The caller has claimed the output, so the name can be fixed, and what a kill leaves is used again."""
    partial = path.with_name(f".{path.name}.partial")
    path.parent.mkdir(parents=True, exist_ok=True)
    stack.callback(partial.unlink, missing_ok=True)
    return stack.enter_context(partial.open("wb"))


def _line(row: object) -> bytes:
    """All ASCII, for readers that split at any line separator. Arrow refuses a lone surrogate."""
    text = json.dumps(row)
    if "\\ud" in text:
        text = json.dumps(json.loads(json.dumps(row, ensure_ascii=False).encode(errors="replace")))
    return f"{text}\n".encode()


def _digest(data: bytes) -> bytes:
    return hashlib.blake2b(data, digest_size=16).digest()


def _fraction(task: str) -> float:
    """The same for a task in every export, so that no view trains on another's validation tasks."""
    return int.from_bytes(_digest(task.encode(errors="replace"))) / 2**128
