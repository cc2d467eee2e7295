"""Process 1 of the sandbox: passes requests to the worker, and holds it to its time and output.

When this process ends, the kernel ends every other one in the sandbox. It ends as soon as its input
does, which is how a sandbox dies with a host that was killed.
"""

import json
import os
import select
import signal
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

_TICK = 0.05
_HEARTBEAT = 5.0  # seconds between the spaces that tell the host that a call is still being watched
_PIECE = 2**16
_KEPT_OUTPUT = 2000
_MOST_FILES = 10_000  # empty files take kernel memory, but none of the disk's size


class _Stopped(Exception):
    """Holds the kind of failure and its message."""


class Supervisor:
    def __init__(
        self, pid: int, requests: int, replies: int, printed: int, limits: Mapping[str, Any]
    ) -> None:
        self._pid, self._limits = pid, limits
        self._requests, self._replies, self._printed = requests, replies, printed
        self._output = bytearray()
        os.set_blocking(requests, False)

    def serve(self) -> None:
        while (line := sys.stdin.buffer.readline()) not in (b"", b"\n"):
            seconds, _, request = line.partition(b" ")
            self._output.clear()
            try:
                reply = self._exchange(memoryview(request), float(seconds))
            except _Stopped as stop:
                kind, message = stop.args
                output = self._output[-_KEPT_OUTPUT:].decode(errors="replace")
                failure = {"kind": kind, "message": message, "output": output}
                _write(json.dumps({"failure": failure}).encode() + b"\n")
                return
            _write(reply)
            # Between calls nobody keeps the time, so the worker must not run.
            os.kill(self._pid, signal.SIGSTOP)

    def _exchange(self, unsent: memoryview, seconds: float) -> bytes:
        reply, sources = bytearray(), [0, self._printed, self._replies]
        checked, asleep, cpu_before = time.monotonic(), 0.0, self._cpu_seconds()
        heard = checked
        os.kill(self._pid, signal.SIGCONT)
        while True:
            ready, writable, _ = select.select(sources, [self._requests] if unsent else [], [], _TICK)
            if 0 in ready:  # the host sends nothing during a call, so this is the end of its stream
                sys.exit()
            if writable:
                unsent = self._send(unsent)
            for source in ready:
                if not (piece := os.read(source, _PIECE)):
                    sources.remove(source)
                (reply if source == self._replies else self._output).extend(piece)
            self._check_sizes(len(reply))
            if self._replies in ready and (end := reply.find(b"\n", -_PIECE)) >= 0:
                return bytes(reply[: end + 1])
            if (now := time.monotonic()) - checked >= _TICK:
                self._check_worker()
                # It may be waiting for this process, and a late look says nothing of the time in between.
                if not writable and self._replies not in ready and self._is_asleep():
                    asleep += min(now - checked, 2 * _TICK)
                checked = now
                if self._cpu_seconds() - cpu_before + asleep > seconds:
                    raise _Stopped("timeout", f"the code was still running after {seconds:g} s")
            if now - heard >= _HEARTBEAT:
                heard = now
                _write(b" ")

    def _send(self, unsent: memoryview) -> memoryview:
        try:
            return unsent[os.write(self._requests, unsent[:_PIECE]) :]
        except BrokenPipeError:  # the next check finds out why
            return unsent[:0]

    def _check_sizes(self, reply_size: int) -> None:
        if len(self._output) > (most := self._limits["output_bytes"]):
            raise _Stopped("output", f"the code printed more than {most:,} bytes")
        if reply_size > (most := self._limits["reply_bytes"]):
            raise _Stopped("output", f"the code returned more than {most:,} bytes")

    def _check_worker(self) -> None:
        disk = os.statvfs(".")
        if disk.f_files - disk.f_ffree > _MOST_FILES:
            raise _Stopped("disk", f"the code made more than {_MOST_FILES:,} files")
        ended, status = os.waitpid(self._pid, os.WNOHANG)
        if ended and (code := os.waitstatus_to_exitcode(status)) >= 0:
            raise _Stopped("exit", f"the code ended the process, with exit code {code}")
        if ended:
            raise _Stopped("crash", f"the process crashed: {signal.strsignal(-code)}")

    def _cpu_seconds(self) -> float:
        return time.clock_gettime(~self._pid << 3 | 2)  # the clock that clock_getcpuclockid(3) gives

    def _is_asleep(self) -> bool:
        """Waiting for a CPU (R) or for a disk (D) is the machine's doing."""
        state = Path(f"/proc/{self._pid}/stat").read_bytes().rpartition(b")")[2].split()[0]
        return state not in (b"R", b"D")


def _write(line: bytes) -> None:
    sys.stdout.buffer.write(line)
    sys.stdout.buffer.flush()
