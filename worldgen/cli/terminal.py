"""All that a command prints passes through here, so text from a model or a file cannot steer the terminal."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO, cast

from worldgen.findings import printable

_CLEAR_LINE = "\r\x1b[K"


class _Plain:
    def __init__(self, stream: TextIO) -> None:
        self._stream, self._has_status = stream, False

    def write(self, text: str) -> int:
        self.redraw("")
        self._stream.write(self._safe(text))
        return len(text)

    def redraw(self, status: str) -> None:
        if status or self._has_status:
            width = os.get_terminal_size(self._stream.fileno()).columns or 80
            self._stream.write(_CLEAR_LINE + self._safe(status)[: width - 1])
            self._stream.flush()
        self._has_status = bool(status)

    def _safe(self, text: str) -> str:
        encoding = self._stream.encoding or "utf-8"
        return printable(text).encode(encoding, "replace").decode(encoding)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def plain_output() -> Iterator[None]:
    with redirect_stdout(cast(TextIO, _Plain(sys.stdout))), redirect_stderr(cast(TextIO, _Plain(sys.stderr))):
        yield


def redraw(status: str) -> None:
    """Replaces the terminal's last line, which goes away when anything else is written to stderr."""
    if isinstance(sys.stderr, _Plain):
        sys.stderr.redraw(status)
