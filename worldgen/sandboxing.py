"""Opens the sandbox for the product, and turns its failures into ours."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib import resources
from importlib.resources.abc import Traversable
from typing import Any, cast

from pydantic import TypeAdapter, ValidationError

from worldgen.errors import InputError
from worldgen.findings import Finding
from worldgen.settings import setting
from worldgen_sandbox import BackendName, CodeFailed, Failure, Outcome, Sandbox, Unavailable, open_sandbox

_GUEST_FRAME = re.compile(r'  File "guest/.*\n(    .*\n)*')
_INTERFACE_ERROR = "guest.InterfaceError: "
_HANG = "guest.watchdog.Hang: "
_NOT_FINITE = "guest.control.model.NotFinite: "
_HINTS = {
    "timeout": "look for a loop that never ends",
    "memory": "look for a collection that grows without end",
    "processes": "do the work in the calling thread",
    "output": "remove the printing",
    "exit": "return or raise instead",
    "data": "use numbers, strings, lists, dicts and numpy arrays",
}


def start_sandbox(backend: str | None = None) -> Sandbox:
    """`backend` is docker, local or auto. Without one, the user's setting decides, and then auto."""
    try:
        return open_sandbox(cast(BackendName, (backend or setting("sandbox") or "auto").lower()))
    except Unavailable as error:
        raise InputError(str(error)) from None


def load_program(sandbox: Sandbox, files: Mapping[str, str]) -> None:
    """Puts a generated program in, with our package `guest` that drives it."""
    sandbox.put({**dict(_modules(resources.files("worldgen.guest"), "guest")), **files})


def _modules(folder: Traversable, path: str) -> Iterator[tuple[str, str]]:
    for item in folder.iterdir():
        if item.is_dir():
            yield from _modules(item, f"{path}/{item.name}")
        elif item.name.endswith(".py"):
            yield f"{path}/{item.name}", item.read_text(encoding="utf-8")


def ask_guest(sandbox: Sandbox, shape: Any, target: str, *arguments: Any, seconds: float = 30) -> Any:
    """Calls a function of `guest`. The program shares its process, so the reply's type is checked."""
    try:
        return _adapter(shape).validate_python(sandbox.call(f"guest.{target}", *arguments, seconds=seconds))
    except ValidationError as error:
        first = error.errors()[0]
        field = "".join(part for part in first["loc"][:1] if isinstance(part, str)) or "a result"
        raise CodeFailed(Failure("data", f"{field} has the wrong type: {first['msg']}")) from None


_adapter = cache(TypeAdapter)


def failure_finding(failure: Failure, file: str = "") -> Finding:
    """`file` is blamed where the failure names none, as after a timeout."""
    if failure.message.startswith(_NOT_FINITE):
        return Finding("error", "not-finite", failure.message.removeprefix(_NOT_FINITE), file)
    if failure.message.startswith(_INTERFACE_ERROR):
        return Finding("error", "wrong-interface", failure.message.removeprefix(_INTERFACE_ERROR), file)
    if failure.message.startswith(_HANG):
        failure = failure._replace(kind="timeout", message=failure.message.removeprefix(_HANG))
    if failure.file.startswith("guest/"):
        failure = failure._replace(file="", line=0)
    traceback = _GUEST_FRAME.sub("", failure.traceback)
    details = {"traceback": traceback.rstrip(), "printed": failure.output[-300:].rstrip()}
    return Finding(
        "error",
        f"code-{failure.kind}",
        failure.message,
        failure.file or file,
        failure.line,
        hint=_HINTS.get(failure.kind, ""),
        counterexample={label: f"\n{text}" for label, text in details.items() if text} or None,
    )


def outcome_findings(outcomes: list[Outcome]) -> list[Finding]:
    """A finding for each test that failed."""
    findings = []
    for name, _, failure in outcomes:
        if failure:
            finding = failure_finding(failure, name.partition("::")[0])
            code = "test-failed" if failure.kind == "exception" else finding.code
            findings.append(finding._replace(code=code, message=f"{name}: {finding.message}"))
    return findings


@contextmanager
def program_errors(file: str) -> Iterator[None]:
    """For commands that use a program rather than test it: its failure ends them."""
    try:
        yield
    except CodeFailed as error:
        finding = failure_finding(error.failure, file)
        raise InputError(f"{file} failed: {finding.message}", [finding]) from None
