"""The host's side of a sandbox: a JSON line goes in, a JSON line comes out, and nothing in it is trusted."""

import json
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any, Self, get_args

from worldgen_sandbox.model import (
    Backend,
    CodeFailed,
    Connection,
    Failure,
    FailureKind,
    Limits,
    Outcome,
    Unavailable,
)

_START_SECONDS = 60.0
_SILENT_SECONDS = 360.0  # the supervisor keeps the time, and is given up only if its heartbeat stops
_MOST_RESTARTS = 3  # for one test file
_LONGEST_TEXT = 4000


class Sandbox:
    """One warm Python process. It is replaced, with its files, when it is lost. Not thread-safe."""

    def __init__(self, backend: Backend, limits: Limits) -> None:
        self.backend = backend.name
        self.limits = limits
        self._start = backend.start
        self._files: dict[str, str] = {}
        self._connection: Connection | None = None
        self._connect()

    def put(self, files: Mapping[str, str]) -> None:
        """Writes text files into the working folder. Its modules are imported afresh from then on."""
        for name in files:
            if (path := PurePosixPath(name)).is_absolute() or ".." in path.parts or not path.parts:
                raise ValueError(f"{name!r} is not a path inside the sandbox's folder")
        self.call("inside.worker:write_files", dict(files))
        self._files.update(files)

    def call(self, target: str, *arguments: Any, seconds: float | None = None) -> Any:
        """Calls `module:function`. Plain JSON data goes in and comes back. Raises CodeFailed."""
        request = json.dumps({"target": target, "arguments": arguments}).encode()
        seconds = self.limits.seconds if seconds is None else seconds
        connection = self._connection or self._connect()
        try:
            connection.send(b"%f %b\n" % (seconds, request))
            reply = self._receive(connection)
        except BaseException as error:  # also an interrupt, after which replies would be out of step
            said = self._disconnect()
            if isinstance(error, OSError):
                raise CodeFailed(Failure("crash", f"the sandbox was lost: {said or error}")) from None
            raise
        if "value" in reply:
            return reply["value"]
        failure = _read_failure(reply.get("failure"))
        if failure.kind != "exception":
            self._disconnect()
        raise CodeFailed(failure)

    def pytest(self, files: Sequence[str], *, seconds: float | None = None) -> list[Outcome]:
        """Runs test files that were put in. A test that hangs or crashes fails alone."""
        return [outcome for file in files for outcome in self._test_file(file, seconds)]

    def close(self) -> None:
        self._disconnect()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _test_file(self, file: str, seconds: float | None) -> list[Outcome]:
        try:
            return self._test(file, seconds)
        except CodeFailed as error:
            whole_file = [Outcome(file, "failed", error.failure._replace(file=file))]
        try:
            names = [outcome.name for outcome in self._test(file, seconds, "--collect-only")]
        except CodeFailed:
            return whole_file
        outcomes, restarts = [], 0
        for name in names:
            try:
                outcomes += (
                    self._test(name, seconds) if restarts < _MOST_RESTARTS else [Outcome(name, "skipped")]
                )
            except CodeFailed as error:
                outcomes.append(Outcome(name, "failed", error.failure))
                restarts += 1
        return outcomes or whole_file

    def _test(self, name: str, seconds: float | None, *flags: str) -> list[Outcome]:
        rows = self.call("inside.testing:run_tests", name, flags, seconds=seconds)
        try:
            return [
                Outcome(str(test), status)
                if status in ("passed", "skipped")
                else Outcome(str(test), "failed", _read_failure(failure))
                for test, status, failure in rows
            ]
        except (TypeError, ValueError):
            raise CodeFailed(_read_failure(None)) from None

    def _connect(self) -> Connection:
        settings = json.dumps({**self.limits._asdict(), "backend": self.backend})
        connection = self._connection = self._start(["-m", "inside", settings], self.limits)
        try:
            self.call("inside.worker:write_files", self._files, seconds=_START_SECONDS)
        except CodeFailed as error:
            self._disconnect()
            raise Unavailable(f"Python did not start in it: {error} {error.failure.output}".strip()) from None
        return connection

    def _disconnect(self) -> str:
        connection, self._connection = self._connection, None
        return connection.close().strip() if connection else ""

    def _receive(self, connection: Connection) -> dict[str, Any]:
        line = bytearray()
        while not line.endswith(b"\n"):
            piece = connection.receive(_SILENT_SECONDS)
            if not piece or len(line) > self.limits.reply_bytes + 2**16:
                raise ConnectionError("it ended without a reply")
            line += piece if line else piece.lstrip(b" ")
        try:
            reply = json.loads(line)
        except (ValueError, RecursionError):
            return {}
        return reply if isinstance(reply, dict) else {}


def _read_failure(fields: Any) -> Failure:
    if not isinstance(fields, dict) or fields.get("kind") not in get_args(FailureKind):
        return Failure("data", "the code wrote something other than a reply to the sandbox's own channel")
    message, file, traceback, output = (
        str(fields.get(name, ""))[:_LONGEST_TEXT] for name in ("message", "file", "traceback", "output")
    )
    line = fields.get("line")
    return Failure(fields["kind"], message, file, line if isinstance(line, int) else 0, traceback, output)
