"""Reads a text file however an editor saved it."""

import codecs
import os

from worldgen_planner.diagnostics import Diagnostic, PddlError

MAX_FILE_BYTES = 64 * 2**20

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # before UTF-16, whose mark it begins with
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def read_text(path: str | os.PathLike[str]) -> str:
    """Decodes UTF-8, UTF-16, UTF-32 or Latin-1, and ends every line with a newline alone."""

    def refusal(code: str, message: str) -> PddlError:
        return PddlError([Diagnostic("error", code, message, os.fspath(path))])

    try:
        with open(path, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise refusal("unreadable-file", f"cannot read this file: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise refusal("file-too-large", f"the file is larger than the limit of {MAX_FILE_BYTES >> 20} MB")
    text = _decode(data)
    if "\0" in text:
        raise refusal("binary-file", "this is not a text file")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes) -> str:
    try:
        return data.decode(_likely_encoding(data))
    except UnicodeDecodeError:
        # What Windows calls Latin-1, which differs in its quotes and dashes.
        return data.decode("cp1252", errors="replace")


def _likely_encoding(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    even, odd = data[:400:2].count(0), data[1:400:2].count(0)
    if max(even, odd) > len(data[:400]) // 4 and min(even, odd) == 0:
        return "utf-16-be" if even else "utf-16-le"
    return "utf-8"
