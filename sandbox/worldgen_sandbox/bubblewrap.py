"""The local backend: Linux namespaces, through bubblewrap.

The sandbox holds this Python, the system's shared libraries and a few packages, all read-only.
"""

import os
import select
import shutil
import site
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from worldgen_sandbox.model import ENVIRONMENT, LIBRARY_FOLDER, USER_ID, WORK_FOLDER, Limits, Unavailable

_HERE = Path(__file__).parent
_SYSTEM_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache")
_ADVICE = (
    "it needs Linux with user namespaces allowed, libseccomp, and bubblewrap 0.8 or later "
    "(apt install bubblewrap, or dnf install bubblewrap)"
)


class Bubblewrap:
    name = "local"

    def __init__(self) -> None:
        program = shutil.which("bwrap")
        if program is None:
            raise Unavailable(f"bwrap was not found; {_ADVICE}")
        self._program = program

    def start(self, arguments: Sequence[str], limits: Limits) -> "_Process":
        python = os.path.realpath(sys.executable)
        return _Process(
            [
                self._program,
                *("--unshare-all", "--unshare-user", "--disable-userns", "--new-session", "--as-pid-1"),
                *("--uid", str(USER_ID), "--gid", str(USER_ID), "--cap-drop", "ALL", "--hostname", "sandbox"),
                *_read_only_mounts(python),
                *("--proc", "/proc", "--remount-ro", "/proc", "--dev", "/dev", "--remount-ro", "/dev"),
                *("--size", str(limits.disk_megabytes * 2**20), "--tmpfs", WORK_FOLDER),
                *("--remount-ro", "/", "--chdir", WORK_FOLDER),
                *(python, "-S", *arguments),
            ]
        )


class _Process:
    def __init__(self, command: list[str]) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115  (closed with the process)
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env=ENVIRONMENT,
            start_new_session=True,  # Ctrl-C is for the host to handle
        )
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout

    def send(self, data: bytes) -> None:
        self._input.write(data)
        self._input.flush()

    def receive(self, seconds: float) -> bytes:
        poll = select.poll()
        poll.register(self._output, select.POLLIN)
        if not poll.poll(seconds * 1000):
            raise TimeoutError("it stopped answering")
        return os.read(self._output.fileno(), 2**16)

    def close(self) -> str:
        # The supervisor is process 1 of its namespace: it ends with its input, and all else with it.
        # A blank line counts as the end too, since a fork of this process may hold the pipe open.
        with suppress(OSError), self._input:
            self._input.write(b"\n")
        self._output.close()
        self._process.wait()
        with self._errors:
            self._errors.seek(0)
            said = self._errors.read(2000).decode(errors="replace").strip()
        return f"{said}; {_ADVICE}" if said.startswith("bwrap:") else said


@cache
def _read_only_mounts(python: str) -> list[str]:
    flags = []
    libraries = [*_SYSTEM_LIBRARIES, *(str(path.resolve()) for path in Path(sys.base_prefix).glob("lib*"))]
    for path in (*libraries, python):
        flags += ["--ro-bind-try", path, path]
    for path in site.getsitepackages([os.path.realpath(sys.base_prefix)]):  # the user's own code may be here
        if os.path.isdir(path) and any(Path(path).is_relative_to(folder) for folder in libraries):
            flags += ["--tmpfs", path, "--remount-ro", path]
    wanted = (_HERE / "packages.txt").read_text(encoding="utf-8").split()
    for item in sorted({_HERE / "inside", *_installed_files(wanted)}):
        flags += ["--ro-bind", str(item), f"{LIBRARY_FOLDER}/{item.name}"]
    return flags


def _installed_files(requirements: Sequence[str]) -> Iterator[Path]:
    """The top-level files and folders of those packages that are installed, and of all that they need."""
    for requirement in map(Requirement, requirements):
        if requirement.marker and not requirement.marker.evaluate({"extra": ""}):
            continue
        with suppress(metadata.PackageNotFoundError):
            package = metadata.distribution(requirement.name)
            for name in {file.parts[0] for file in package.files or ()} - {"..", "/", "__pycache__"}:
                if (path := Path(str(package.locate_file(name)))).exists():
                    yield path
            yield from _installed_files(package.requires or ())
