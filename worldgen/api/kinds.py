"""Sets up the kind of world that `generate` is asked for."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from worldgen.checks.lines import read_lines
from worldgen.errors import InputError
from worldgen.generate.kind import Kind
from worldgen.generate.kinds.game import GameKind
from worldgen.generate.kinds.pddl import PddlKind
from worldgen.generate.kinds.simulator import SimulatorKind
from worldgen.sandboxing import start_sandbox
from worldgen.world.folder import MAIN_FILES
from worldgen.world.transitions import SimulatorTransition


@contextmanager
def open_kind(
    name: str,
    spec: str | None,
    traces: Path | None,
    gym: str | None,
    sandbox: str | None,
    tolerance: float | None = None,
) -> Iterator[tuple[Kind, str]]:
    """Gives the kind and the spec's text. `spec` is None only if there is a `gym`."""
    if name not in MAIN_FILES:
        raise InputError(f"{name!r} is not a kind of world; choose one of {', '.join(MAIN_FILES)}")
    if name == "simulator":
        transitions = [item for _, item in read_lines(traces, SimulatorTransition)] if traces else []
        if gym:
            from worldgen.envs.gym import episodes, real  # Gymnasium is an extra

            with real.make(gym) as env:
                spec = spec or real.documentation(env)
                transitions += episodes.record(env)
        with start_sandbox(sandbox) as opened:
            yield SimulatorKind(opened, transitions, tolerance), spec or ""
    elif spec is None or gym:
        raise InputError("--gym describes a simulator; leave out --kind, or give a spec's file instead")
    elif name == "game":
        if traces:
            raise InputError("a text game takes no --traces")
        with start_sandbox(sandbox) as opened:
            yield GameKind(opened, spec), spec
    else:
        with closing(PddlKind(spec, traces, sandbox)) as kind:
            yield kind, spec
