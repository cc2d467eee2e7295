"""Reads a text file however an editor saved it. Every line then ends with a newline alone."""

import codecs
import json
import os
from typing import Any

from worldgen_planner.diagnostics import Diagnostic, PddlError

MAX_FILE_BYTES = 64 * 2**20

_Path = str | os.PathLike[str]
_LOOK_LIKE_ASCII = ("hz", "utf-7")  # so that `~{` or `+A` in a spec stays as it is


def read_text(path: _Path) -> str:
    """Takes any usual encoding."""
    import chardet  # slow to load

    data = read_bytes(path)
    found = chardet.detect(data, max_bytes=MAX_FILE_BYTES, exclude_encodings=_LOOK_LIKE_ASCII)
    return _checked(data.decode(found["encoding"] or "utf-8", "replace"), path)


def read_pddl(path: _Path) -> str:
    """Takes Unicode or Latin-1. It starts faster, and a name reads the same in a domain and its problem."""
    data = read_bytes(path)
    return _checked(data.decode(json.detect_encoding(data), "worldgen.latin-1"), path)


def _as_latin_1(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("worldgen.latin-1", _as_latin_1)


def read_bytes(path: _Path) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise _refusal("unreadable-file", f"cannot read this file: {error.strerror}", path) from None
    if len(data) > MAX_FILE_BYTES:
        message = f"the file is larger than the limit of {MAX_FILE_BYTES >> 20} MB"
        raise _refusal("file-too-large", message, path)
    return data


def _checked(text: str, path: _Path) -> str:
    if "\0" in text:
        raise _refusal("binary-file", "this is not a text file", path)
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _refusal(code: str, message: str, path: _Path) -> PddlError:
    return PddlError([Diagnostic("error", code, message, os.fspath(path))])
