"""Turns an exception into plain data that points at the code that was put in."""

import errno
import linecache
import os
import traceback
from typing import Any

FOLDER = os.path.join(os.getcwd(), "")

_SHOWN_FRAMES = 6
_LIMITS = {
    "memory": "the code ran out of the memory that the sandbox allows",
    "disk": "the code filled the disk that the sandbox allows",
    "processes": "the code tried to start a process or a thread, and the sandbox allows none",
}


def describe(error: BaseException) -> dict[str, Any]:
    traceback.clear_frames(error.__traceback__)  # after a MemoryError, this frees what the frames held
    linecache.clearcache()  # a file may have been put in again
    frames = [item for item in traceback.extract_tb(error.__traceback__) if item.filename.startswith(FOLDER)]
    file, line = (frames[-1].filename, frames[-1].lineno) if frames else ("", 0)
    kind = _kind(error)
    if isinstance(error, SyntaxError) and (error.filename or "").startswith(FOLDER):
        file, line, message = error.filename or "", error.lineno, f"{type(error).__name__}: {error.msg}"
    elif isinstance(error, SystemExit):
        message = f"the code called sys.exit({error.code!r})"
    else:
        message = "".join(traceback.format_exception_only(error)).strip()
    return {
        "kind": kind,
        "message": _LIMITS.get(kind, message),
        "file": file.removeprefix(FOLDER),
        "line": line,
        "traceback": "".join(traceback.format_list(frames[-_SHOWN_FRAMES:])).replace(FOLDER, ""),
    }


def _kind(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return "exit"
    if isinstance(error, MemoryError):
        return "memory"
    if isinstance(error, OSError):
        kinds = {errno.ENOMEM: "memory", errno.ENOSPC: "disk", errno.EAGAIN: "processes"}
        return kinds.get(error.errno or 0, "exception")
    if isinstance(error, RuntimeError) and "can't start new thread" in str(error):
        return "processes"
    return "exception"
