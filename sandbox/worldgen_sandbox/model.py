"""What goes into a sandbox, what comes out, and what a backend provides."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol, TypeAlias

FailureKind: TypeAlias = Literal[
    "exception", "timeout", "memory", "processes", "disk", "output", "exit", "crash", "data"
]

# Both backends lay the sandbox out alike.
LIBRARY_FOLDER = "/opt/sandbox"
WORK_FOLDER = "/work"
USER_ID = 65534  # nobody
ENVIRONMENT = {
    "HOME": WORK_FOLDER,
    "TMPDIR": WORK_FOLDER,
    "LANG": "C.UTF-8",
    "PYTHONPATH": LIBRARY_FOLDER,
    "PYTHONHASHSEED": "0",  # so that sets iterate alike in every run
    "PYTHONDONTWRITEBYTECODE": "1",  # a cached module could outlive a quick rewrite of its file
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
}


class Limits(NamedTuple):
    seconds: float = 10.0  # of a call, running or asleep; waiting for a busy machine's CPU is free
    memory_megabytes: int = 1024
    disk_megabytes: int = 64
    output_bytes: int = 2**20  # printed in one call
    reply_bytes: int = 2**25


class Failure(NamedTuple):
    kind: FailureKind
    message: str
    file: str = ""  # the innermost of the files that were put in
    line: int = 0
    traceback: str = ""
    output: str = ""  # the end of what was printed


class Outcome(NamedTuple):
    """How one test ended."""

    name: str  # pytest's id, such as test_a.py::test_b; the file alone if it could not be loaded
    status: Literal["passed", "failed", "skipped"]
    failure: Failure | None = None


class CodeFailed(Exception):
    """The code in the sandbox did not return. The sandbox can still be used."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.message)
        self.failure = failure


class Unavailable(Exception):
    """There is no isolation to be had. The text says how to get it."""


class Connection(Protocol):
    """The standard streams of an isolated process. Both directions raise OSError once it is gone."""

    def send(self, data: bytes) -> None: ...

    def receive(self, seconds: float) -> bytes:
        """The next piece of its standard output; empty at the end."""

    def close(self) -> str:
        """Ends the process, and returns what it wrote to standard error."""


class Backend(Protocol):
    name: str

    def start(self, arguments: Sequence[str], limits: Limits) -> Connection:
        """Runs Python with these arguments, isolated."""
