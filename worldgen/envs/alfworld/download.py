"""Fetches the archives of games that `alfworld-download` fetches, without its vision models."""

import shutil
import stat
import sys
import tempfile
import zlib
from http.client import HTTPException
from pathlib import Path
from typing import IO
from urllib.request import urlopen
from zipfile import BadZipFile, ZipFile

from rich.console import Console
from rich.progress import DownloadColumn, Progress

from worldgen.errors import InputError, LimitError

RELEASES = "https://github.com/alfworld/alfworld/releases/download"
ARCHIVES = ("0.2.2/json_2.1.1_json.zip", "0.2.2/json_2.1.1_pddl.zip", "0.4.0/json_2.1.2_tw-pddl.zip")
MAX_BYTES = 20 * 2**30  # of one archive, packed or unpacked
TIMEOUT_SECONDS = 30


def user_wants_download(data: Path) -> bool:
    """Asks, if there is a person to ask."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    print(
        f"Download ALFWorld's games from {RELEASES} into {data}? [y/N] ", end="", file=sys.stderr, flush=True
    )
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def download(data: Path, releases: str | None = None) -> None:
    """Adds the files that `data` lacks, and changes none that it has.

    Nothing is added until every archive is unpacked, so a broken download never looks like a small split.
    """
    data.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".download-", dir=data) as staging:
        for archive in ARCHIVES:
            url = f"{(releases or RELEASES).rstrip('/')}/{archive}"
            with tempfile.TemporaryFile(dir=data) as packed:
                _fetch(url, packed)
                _unpack(url, packed, Path(staging))
        _merge(Path(staging), data)


def _fetch(url: str, file: IO[bytes]) -> None:
    columns = (*Progress.get_default_columns(), DownloadColumn())
    terminal = Console(file=sys.__stderr__)  # the commands' own stderr takes no control codes
    try:
        with (
            urlopen(url, timeout=TIMEOUT_SECONDS) as response,
            Progress(*columns, console=terminal, disable=not terminal.is_terminal) as progress,
        ):
            expected = int(response.headers.get("Content-Length", 0))
            bar = progress.add_task(url.rpartition("/")[2], total=expected or None)
            while chunk := response.read(2**18):
                progress.advance(bar, file.write(chunk))
                if max(expected, file.tell()) > MAX_BYTES:
                    raise LimitError(f"{url} is larger than the limit of {MAX_BYTES:,} bytes")
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(f"cannot download {url}: {error}") from None
    if file.tell() < expected:
        raise InputError(f"cannot download {url}: it broke off after {file.tell():,} of {expected:,} bytes")


def _unpack(url: str, file: IO[bytes], folder: Path) -> None:
    try:
        with ZipFile(file) as archive:
            for member in archive.infolist():
                inside = (folder / member.filename).resolve().is_relative_to(folder.resolve())
                if not inside or stat.S_ISLNK(member.external_attr >> 16):
                    raise InputError(f"{url} is refused: {member.filename} is a link or leaves the folder")
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise LimitError(f"{url} unpacks to more than the limit of {MAX_BYTES:,} bytes")
            archive.extractall(folder)
    except (BadZipFile, EOFError, RuntimeError, zlib.error) as error:
        raise InputError(f"{url} is not a sound zip archive: {error}") from None


def _merge(source: Path, target: Path) -> None:
    for path in source.iterdir():
        destination = target / path.name
        if path.is_dir() and destination.is_dir():
            _merge(path, destination)
        elif not destination.exists():
            shutil.move(path, destination)
