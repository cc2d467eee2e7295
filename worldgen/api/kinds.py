"""Sets up the kind of world that `generate` is asked for."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from worldgen.errors import InputError
from worldgen.generate.kind import Kind
from worldgen.generate.kinds.pddl import PddlKind


@contextmanager
def open_kind(
    name: str, spec: str | None, traces: Path | None, gym: str | None, sandbox: str | None
) -> Iterator[tuple[Kind, str]]:
    """Gives the kind and the spec's text. `spec` is None only if there is a `gym`."""
    if name != "pddl":
        raise InputError(f"{name!r} is not a kind of world; choose pddl")
    if spec is None or gym:
        raise InputError("--gym describes a simulator; leave out --kind, or give a spec's file instead")
    with closing(PddlKind(spec, traces, sandbox)) as kind:
        yield kind, spec
