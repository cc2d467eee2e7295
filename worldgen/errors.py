"""The failures that users are told about. Anything else that is raised is a bug."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from worldgen.findings import Finding, from_diagnostics
from worldgen_planner import LimitExceeded, PddlError


class WorldgenError(Exception):
    """Its text names the cause and, where there is one, the way out."""

    exit_code = 2
    stops_batch = False  # true of one that every other item would meet too, such as a server's outage

    def __init__(self, message: str, findings: Sequence[Finding] = ()) -> None:
        super().__init__(message)
        self.findings = tuple(findings)


class InputError(WorldgenError):
    """Bad input or set-up."""


class LimitError(WorldgenError):
    """A limit on time, memory, size or spending ran out."""

    exit_code = 3


def how_to_install(extra: str) -> str:
    """By path, since the name on PyPI is not ours."""
    return f"run pip install '.[{extra}]' in worldgen's checkout"


@contextmanager
def planner_errors() -> Iterator[None]:
    """Turns the planner's exceptions into ours. Also works as a decorator."""
    try:
        yield
    except PddlError as error:
        raise InputError(str(error), from_diagnostics(error.diagnostics, strict=False)) from None
    except LimitExceeded as error:
        raise LimitError(str(error)) from None
