"""One generation, from an output folder that is new or half-done to what the run's log says of it."""

import hashlib
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from worldgen.errors import InputError, WorldgenError
from worldgen.generate.change import Change
from worldgen.generate.graph import run_team
from worldgen.generate.job import Job
from worldgen.generate.kind import Kind
from worldgen.generate.research.passages import DocumentSource
from worldgen.llm import Client, ModelSettings
from worldgen.runs import Run, open_run
from worldgen.runs.events import Assumption, Brief, Draft, ModelCall, Started, Verdict
from worldgen.runs.log import LOG_NAME
from worldgen.runs.writing import differences, started_or_resumed
from worldgen.world import World, create_world, knowledge_in_spec

ROUNDS = 5

_USE_REVISE = "{0} holds {1}; change it with `worldgen revise {0} --spec FILE`, or choose another folder"
_FINISHED = "%s is finished already, by %s; to generate afresh, remove it or choose another"
_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Generation:
    """A generated world, with its verdict and its cost."""

    world: World  # holds the best draft, whether or not it passed
    verdict: Verdict
    assumptions: list[Assumption]
    drafts: int
    model_calls: int
    tokens: int

    @property
    def passed(self) -> bool:
        return self.verdict.passed


def write_world(
    spec: str,
    kind: Kind,
    out: Path,
    model: ModelSettings,
    *,
    sources: Sequence[DocumentSource] = (),
    rounds: int = ROUNDS,
    evaluation: bool = False,
    inputs: Mapping[str, object] = {},
    files: Mapping[str, str] = {},
    progress: Callable[[str], None] = lambda news: None,
    change: Change | None = None,
) -> Generation:
    """Starts, resumes or only reports, by what `out` holds. It resumes only with the same inputs."""
    client = Client(model)
    world = World(out, kind.name)
    identity = {"kind": kind.name, "spec": hashlib.sha256(spec.encode()).hexdigest(), **inputs}
    if not (world.run_folder / LOG_NAME).is_file():
        if world.path_of(kind.name).exists():
            raise InputError(_USE_REVISE.format(out, "a world already, and is not an empty folder"))
        create_world(out, spec, kind.name)
        if (knowledge := knowledge_in_spec(spec)).facts or knowledge.priors:
            world.save_knowledge(knowledge)
    started = Started(kind="generate", evaluation=evaluation, settings=identity, files=dict(files))
    _refuse_another_spec(world, started)
    with started_or_resumed(world.run_folder, started) as run:
        if next(run.events(Verdict), None):
            refuse_another_model(run, model)
            _logger.warning(_FINISHED, out, ", ".join(_models(run)))
        else:
            try:
                run_team(Job(spec, kind, world, run, client, sources, rounds, progress, change))
            except (KeyboardInterrupt, WorldgenError, OSError) as stop:
                # This replaces LangGraph's note, which names its own task.
                stop.__notes__ = [f"The work so far is in {out}; the same command resumes it."] * bool(
                    client.calls
                )
                raise
        return _summary(world, run)


def _refuse_another_spec(world: World, started: Started) -> None:
    if world.path_of(world.kind).exists() and "spec" in differences(open_run(world.folder).started, started):
        raise InputError(_USE_REVISE.format(world.folder, "a run with other input (spec)"))


def refuse_another_model(run: Run, model: ModelSettings) -> None:
    """One model's finished world must not pass for another's."""
    if model.model and not model.replay and model.model not in (used := _models(run)):
        raise InputError(
            f"{run.folder.parent} holds a world by {', '.join(used)}; remove it or choose another"
        )


def _models(run: Run) -> list[str]:
    return sorted({call.model for call in run.events(ModelCall)})


def _summary(world: World, run: Run) -> Generation:
    calls, verdict = list(run.events(ModelCall)), next(run.events(Verdict))
    return Generation(
        world,
        verdict,
        assumptions=[*next((brief.assumptions for brief in run.events(Brief)), []), *verdict.assumed],
        drafts=sum(1 for _ in run.events(Draft)),
        model_calls=len(calls),
        tokens=sum(call.tokens for call in calls),
    )
