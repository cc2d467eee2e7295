"""The Docker backend. DOCKER_HOST names the engine, and WORLDGEN_SANDBOX_BASE the image to build on."""

import hashlib
import io
import logging
import os
import struct
import tarfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import docker
from docker.errors import BuildError, DockerException, ImageNotFound

from worldgen_sandbox.model import ENVIRONMENT, USER_ID, WORK_FOLDER, Limits, Unavailable

_HERE = Path(__file__).parent
_FRAME_HEADER = struct.Struct(">BxxxI")  # the stream's number and the length of what follows
_STANDARD_OUTPUT = 1
_LEFT_WRITABLE = ("/dev/mqueue", "/tmp", "/var/tmp")  # in a read-only container; the last two by Podman
_logger = logging.getLogger(__name__)


class Docker:
    name = "docker"

    def __init__(self) -> None:
        try:
            self._client = docker.from_env()
        except (DockerException, OSError):
            where = os.environ.get("DOCKER_HOST") or "the default socket"
            raise Unavailable(
                f"no engine answers at {where}; install and start Docker, "
                "give this user access to it, or set DOCKER_HOST"
            ) from None
        try:
            self._image = self._find_or_build_image()
        except (DockerException, OSError) as error:
            log = error.build_log if isinstance(error, BuildError) else ()
            last_words = "".join(entry.get("stream", "") for entry in log)[-500:]
            reason = f"the image could not be built: {error}\n{last_words}".strip()
            _logger.warning("Docker is running, but %s", reason)
            raise Unavailable(f"{reason}\nWORLDGEN_SANDBOX_BASE can name a local Python image") from None

    def start(self, arguments: Sequence[str], limits: Limits) -> "_Container":
        try:
            return _Container(self._client.api, self._create(arguments, limits))
        except (DockerException, OSError) as error:
            raise Unavailable(f"the container did not start: {error}") from None

    def _create(self, arguments: Sequence[str], limits: Limits) -> str:
        memory = f"{limits.memory_megabytes + limits.disk_megabytes + 64}m"  # the disk is in memory too
        work = f"size={limits.disk_megabytes}m,mode=1777"  # Podman takes no uid=
        host_config = self._client.api.create_host_config(
            auto_remove=True,
            network_mode="none",
            ipc_mode="none",
            read_only=True,
            tmpfs={WORK_FOLDER: work} | dict.fromkeys(_LEFT_WRITABLE, "ro"),
            cap_drop=["ALL"],
            security_opt=["no-new-privileges"],
            mem_limit=memory,
            memswap_limit=memory,
            pids_limit=32,
            init=False,  # the supervisor must be process 1
            log_config={"type": "none"},
        )
        # With stdin open and attached, the engine closes it when we are gone, however we went.
        container = self._client.api.create_container(
            self._image,
            list(arguments),
            stdin_open=True,
            user=f"{USER_ID}:{USER_ID}",
            environment=ENVIRONMENT,
            working_dir=WORK_FOLDER,
            labels=["worldgen.sandbox"],
            host_config=host_config,
            use_config_proxy=False,  # proxy addresses can hold passwords
        )
        return str(container["Id"])

    def _find_or_build_image(self) -> str:
        base = os.environ.get("WORLDGEN_SANDBOX_BASE", "")
        context = _build_context()
        tag = f"worldgen-sandbox:{hashlib.sha256(base.encode() + context).hexdigest()[:16]}"
        try:
            self._client.images.get(tag)
        except ImageNotFound:
            _logger.warning("building the sandbox's Docker image, which is done once")
            self._client.images.build(
                fileobj=io.BytesIO(context),
                custom_context=True,
                tag=tag,
                buildargs={"BASE": base} if base else {},
                rm=True,
                forcerm=True,
            )
        return tag


class _Container:
    def __init__(self, api: Any, identifier: str) -> None:
        self._api, self._identifier = api, identifier
        self._errors = b""
        try:
            self._stream = api.attach_socket(identifier, {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1})
            self._socket = getattr(self._stream, "_sock", self._stream)  # the SDK wraps only some sockets
            api.start(identifier)
        except BaseException:
            self._remove()
            raise

    def send(self, data: bytes) -> None:
        self._socket.sendall(data)

    def receive(self, seconds: float) -> bytes:
        self._socket.settimeout(seconds)
        while True:
            stream, length = _FRAME_HEADER.unpack(self._read(_FRAME_HEADER.size))
            if stream == _STANDARD_OUTPUT:
                return self._read(length)
            self._errors = (self._errors + self._read(length))[-2000:]

    def close(self) -> str:
        self._remove()
        self._stream.close()
        self._socket.close()
        return self._errors.decode(errors="replace")

    def _read(self, count: int) -> bytes:
        data = b""
        while len(data) < count:
            if not (piece := self._socket.recv(count - len(data))):
                raise ConnectionError("the container ended")
            data += piece
        return data

    def _remove(self) -> None:
        with suppress(DockerException, OSError):  # the engine got there first, or is gone
            self._api.remove_container(self._identifier, force=True)


def _build_context() -> bytes:
    """A tar file that depends only on the files' names and contents, so that its hash can be a tag."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for path in (_HERE / "Dockerfile", _HERE / "packages.txt", *sorted(_HERE.glob("inside/*.py"))):
            entry = tarfile.TarInfo(path.relative_to(_HERE).as_posix())
            entry.size = len(content := path.read_bytes())
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()
