"""Repairing a world from experience: by playing any environment, or from a file of transitions."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from worldgen.agent.rules import Rules, load_rules
from worldgen.align.changes import Alignment
from worldgen.align.embodied.learner import EmbodiedLearner
from worldgen.align.output import conclude, open_output_world, save_alignment
from worldgen.align.recorder import Recorder
from worldgen.align.rewriting import rewritten
from worldgen.align.traces import fit_traces
from worldgen.align.training import PlayBudget, Training
from worldgen.api.agent import client_for, world_for
from worldgen.api.align_embodied import align_embodied
from worldgen.api.episodes import text_settings
from worldgen.api.task_files import domain_file
from worldgen.batch import Progress
from worldgen.checks.pddl.traces import read_traces
from worldgen.envs.adapter import Vocabulary
from worldgen.envs.environment import BaseEnvironment, Environment, Task
from worldgen.envs.registry import load_environment, shipped_environment
from worldgen.errors import InputError, planner_errors
from worldgen.files import Location, read_text, write_whole
from worldgen.runs.events import Episode
from worldgen.world import Knowledge, World, open_world
from worldgen_planner import Domain, Problem, parse_domain, write_domain
from worldgen_planner.model import Comparison

if TYPE_CHECKING:
    from worldgen.llm import ModelSettings

DEFAULT_EPISODES = 150
DEFAULT_PDDL_STEPS = 3000


@dataclass(frozen=True, kw_only=True)
class AlignSettings:
    """How to learn by playing. With neither `episodes` nor `steps`, at most 150 episodes are played."""

    data: Location | None = None  # the folder of games, for a shipped environment
    split: str = "train"
    world: Location | None = None  # to start from; by default, the environment's own
    from_scratch: bool = False  # start from the adapter's vocabulary alone
    episodes: int | None = None
    steps: int | None = None  # of all the episodes together
    seed: int = 0  # for the order of the tasks, and ties between experiments
    survey: bool = False  # play every episode, look in every place, and learn how people word tasks
    model: "ModelSettings | str | None" = None  # proposes Python rules for what PDDL cannot explain
    sandbox: str | None = None


@planner_errors()
def align_environment(
    environment: str | Environment,
    out: Location,
    settings: AlignSettings | None = None,
    *,
    progress: Callable[[Progress], None] = lambda progress: None,
) -> Alignment:
    """Plays training tasks, runs experiments in them, and writes the repaired world to `out`.

    `environment` is "alfworld", "cooking", "MODULE:NAME" or an environment itself.
    """
    settings = settings or AlignSettings()
    if settings.from_scratch and settings.world is not None:
        raise InputError("start either from a world or from scratch, not both")
    for unit, count in (("episodes", settings.episodes), ("steps", settings.steps)):
        if count is not None and count < 1:
            raise InputError(f"the number of {unit} must be at least 1, not {count}")
    with closing(load_environment(environment, settings.data)) as opened:
        return _align(opened, Path(out), settings, progress)


def _align(
    environment: BaseEnvironment, out: Path, settings: AlignSettings, progress: Callable[[Progress], None]
) -> Alignment:
    tasks, client = _training_tasks(environment, settings.split), client_for(settings.model)
    vocabulary = environment.adapter().vocabulary
    if not settings.from_scratch and settings.world is None and environment.world is None:
        raise InputError(
            f"{environment.name} has no world of its own; start from --world DIR or --from-scratch"
        )
    given = None if settings.from_scratch else world_for(environment, settings.world)
    rules = _starting_rules(given, vocabulary)
    text = given.source("pddl") if given else _without_rules(vocabulary.declarations)
    run_settings = {**text_settings(environment), **environment.settings(settings.split)}
    run_settings |= {"seed": settings.seed, "survey": settings.survey}

    budget = PlayBudget(settings.episodes or (None if settings.steps else DEFAULT_EPISODES), settings.steps)
    if vocabulary.body:
        with open_output_world(out, given, text, run_settings) as output:
            learner = EmbodiedLearner(rules, vocabulary.body)
            return align_embodied(environment, tasks, learner, output, budget, settings, progress)
    recorder = Recorder(rules, vocabulary, by_kind=environment.is_learned_by_kind)
    tracker = Progress(budget.episodes, 0)
    training = Training(environment, recorder, settings.seed, settings.survey)

    def keep(episode: Episode) -> None:
        run.append(episode)
        progress(tracker.advance(f"{episode.game}: {episode.surprises} surprises"))

    with open_output_world(out, given, text, run_settings) as (target, run):
        try:
            stopped = training.run(tasks, budget, keep)
        except KeyboardInterrupt as interrupt:
            interrupt.add_note(
                f"What {tracker.done} episodes taught is in {out}; go on from it with --world."
            )
            raise
        finally:
            recorder.fit_all()
            knowledge = recorder.knowledge()
            played = list({task.name: task for task in training.played}.values())
            credit = f"Learned by `worldgen align` from {len(played)} training games{environment.credit}."
            target.save_knowledge(knowledge.model_copy(update={"credit": knowledge.credit or credit}))
            write_whole(target.domain_path, rewritten(text, recorder.learner.domain))
        if settings.survey:
            environment.learn_wording(target, played)
        totals = {
            "episodes": len(training.played),
            "steps": training.steps,
            "stopped": stopped,
            "skipped": training.skipped,
            "facts_learned": len(knowledge.facts.keys() - rules.knowledge.facts.keys()),
        }
        alignment = conclude(target, run, recorder.learner, client, settings.sandbox, [])
        return save_alignment(alignment.model_copy(update=totals))


def _without_rules(names: Domain) -> str:
    """The writer takes functions that nothing compares for action costs, so it is given a goal that does."""
    numeric = Problem("numbers", names.name, {}, frozenset(), Comparison("=", 0, 0))
    return write_domain(names, numeric if names.functions else None)


def _training_tasks(environment: BaseEnvironment, split: str) -> Sequence[Task]:
    tasks = environment.tasks(split)
    if scored := next((task for task in tasks if task.evaluation), None):
        raise InputError(
            f"{scored.name} of the split {split} is scored, so nothing may be learned from it; "
            "use training games, with --split train"
        )
    return tasks


def _starting_rules(given: World | None, vocabulary: Vocabulary) -> Rules:
    """An action that the world lacks starts with no rule, and is learned."""
    names = vocabulary.declarations
    domain, knowledge = load_rules(given, vocabulary) if given else Rules(names, Knowledge())
    return Rules(domain._replace(actions={**names.actions, **domain.actions}), knowledge)


def align_world(
    out: Location,
    data: Location | None = None,
    split: str = "train",
    *,
    world: Location | None = None,
    from_scratch: bool = False,
    episodes: int = DEFAULT_EPISODES,
    seed: int = 0,
    survey: bool = False,
    model: "ModelSettings | str | None" = None,
    sandbox: str | None = None,
    progress: Callable[[Progress], None] = lambda progress: None,
) -> Alignment:
    """Aligns a world to ALFWorld: `align_environment`, with the fields of AlignSettings as arguments."""
    settings = AlignSettings(
        data=data, split=split, world=world, from_scratch=from_scratch, episodes=episodes
    )
    settings = replace(settings, seed=seed, survey=survey, model=model, sandbox=sandbox)
    return align_environment("alfworld", out, settings, progress=progress)


def align_pddl(
    true_domain: Location,
    problems: Sequence[Location],
    out: Location,
    *,
    world: Location | None = None,
    from_scratch: bool = False,
    steps: int = DEFAULT_PDDL_STEPS,
    seed: int = 0,
    progress: Callable[[Progress], None] = lambda progress: None,
) -> Alignment:
    """Learns rules by acting in PDDL problems. `true_domain` runs them, and is hidden from the learner."""
    environment = shipped_environment("pddl", domain_file(true_domain), problems)
    settings = AlignSettings(world=world, from_scratch=from_scratch, steps=steps, seed=seed)
    return align_environment(environment, out, settings, progress=progress)


@planner_errors()
def align_domain(
    domain: Location,
    traces: Location,
    out: Location,
    *,
    model: "ModelSettings | str | None" = None,
    sandbox: str | None = None,
) -> Alignment:
    """Repairs a PDDL file or a world to fit a file of transitions, and writes it as the world `out`."""
    given = open_world(Path(domain)) if Path(domain).is_dir() else None
    text = given.source("pddl") if given else read_text(domain)
    file = given.domain_path if given else Path(domain)
    parsed, client = parse_domain(text, str(file)).value, client_for(model)
    learner, unusable = fit_traces(parsed, read_traces(Path(traces)))
    text, settings = rewritten(text, learner.domain), {"traces": os.fspath(traces)}
    with open_output_world(Path(out), given, text, settings, file) as (target, run):
        return save_alignment(conclude(target, run, learner, client, sandbox, unusable))
