"""Repairing a world from experience: by playing ALFWorld, or from a file of transitions."""

import json
import logging
import os
import random
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

from worldgen.agent.rules import Rules, load_rules
from worldgen.align.changes import Alignment
from worldgen.align.output import begun, conclude, finished
from worldgen.align.recorder import Recorder
from worldgen.align.rewriting import rewritten
from worldgen.align.traces import fit_traces
from worldgen.align.training import train
from worldgen.api.agent import client_for, household
from worldgen.api.games import find_games, open_game
from worldgen.batch import Progress
from worldgen.checks.pddl.traces import read_traces
from worldgen.envs.alfworld.adapter import AlfworldAdapter, task_in
from worldgen.envs.alfworld.data import EVALUATION_SPLITS, GameEntry, data_folder, split_name
from worldgen.envs.alfworld.game import Game
from worldgen.envs.alfworld.goals import read_chore
from worldgen.envs.alfworld.instructions import instructions_for
from worldgen.envs.alfworld.task_reader import WORDING_FILE
from worldgen.envs.alfworld.wording import learn_wording
from worldgen.errors import InputError, WorldgenError, planner_errors
from worldgen.files import Location, read_text, write_whole
from worldgen.runs.events import Episode
from worldgen.world import Knowledge, World, open_world
from worldgen_planner import parse_domain, write_domain

if TYPE_CHECKING:
    from worldgen.llm import ModelSettings

DEFAULT_EPISODES = 150

_AUTHORS = "Shridhar et al., MIT licence"
_logger = logging.getLogger(__name__)


@planner_errors()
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
    """Plays at most `episodes` ALFWorld training games, and writes the repaired world to `out`.

    It starts from `world`, from the shipped household, or from the vocabulary alone. `survey` plays every
    episode, looks in every place, and learns how people word tasks. A `model` proposes Python rules for
    the refusals that PDDL cannot explain.
    """
    if split_name(split) in EVALUATION_SPLITS:
        raise InputError(
            f"{split_name(split)} is scored, so nothing may be learned from it; use --split train"
        )
    if from_scratch and world is not None:
        raise InputError("start either from a world or from scratch, not both")
    if episodes < 1:
        raise InputError(f"the number of episodes must be at least 1, not {episodes}")
    adapter, client = AlfworldAdapter(), client_for(model)
    first = None if from_scratch else household(world)
    words = adapter.vocabulary.declarations
    rules = load_rules(first, adapter.vocabulary) if first else Rules(words, Knowledge())
    # An action that the world lacks starts with no rules, and is learned.
    rules = rules._replace(domain=rules.domain._replace(actions={**words.actions, **rules.domain.actions}))
    games = _drawn(find_games(data, split), seed)
    text = first.source("pddl") if first else write_domain(words)
    settings = {
        "environment": "alfworld",
        "data": str(data_folder(data).resolve()),
        "split": split_name(split),
        "seed": seed,
        "survey": survey,
        "instructions": adapter.instructions,
    }
    recorder, tracker = Recorder(rules, adapter.vocabulary), Progress(episodes, 0)

    def keep(episode: Episode) -> None:
        run.append(episode)
        progress(tracker.advance(f"{episode.game}: {episode.surprises} surprises"))

    with begun(Path(out), first, text, settings) as (target, run):
        try:
            stopped = train(
                recorder, adapter, islice(_opened(games), episodes), keep, seed=seed, survey=survey
            )
        except KeyboardInterrupt as interrupt:
            interrupt.add_note(
                f"What {tracker.done} episodes taught is in {out}; go on from it with --world."
            )
            raise
        finally:
            knowledge = recorder.knowledge()
            knowledge.credit = knowledge.credit or _credit(games[: tracker.done])
            target.save_knowledge(knowledge)
            write_whole(target.domain_path, rewritten(text, recorder.learner.domain))
        if survey:
            _save_wording(target, games[: tracker.done])
        new_facts = len(knowledge.facts.keys() - rules.knowledge.facts.keys())
        played = {"episodes": tracker.done, "stopped": stopped, "facts_learned": new_facts}
        return finished(
            conclude(target, run, recorder.learner, client, sandbox, []).model_copy(update=played)
        )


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
    first = open_world(Path(domain)) if Path(domain).is_dir() else None
    text = first.source("pddl") if first else read_text(domain)
    file = first.domain_path if first else Path(domain)
    parsed, client = parse_domain(text, str(file)).value, client_for(model)
    learner, unusable = fit_traces(parsed, read_traces(Path(traces)))
    text, settings = rewritten(text, learner.domain), {"traces": os.fspath(traces)}
    with begun(Path(out), first, text, settings, file) as (target, run):
        return finished(conclude(target, run, learner, client, sandbox, unusable))


def _drawn(games: Sequence[GameEntry], seed: int) -> list[GameEntry]:
    """In a random order, from each task type in turn."""
    by_type: dict[str, list[GameEntry]] = {}
    for game in random.Random(seed).sample(games, len(games)):
        by_type.setdefault(game.task_type, []).append(game)
    return [game for turn in zip_longest(*by_type.values()) for game in turn if game]


def _opened(games: Sequence[GameEntry]) -> Iterator[tuple[str, str, Game]]:
    """Round and round, without those that are damaged."""
    damaged: set[GameEntry] = set()
    for entry in (entry for entry in cycle(games) if entry not in damaged):
        try:
            game = open_game(entry.path)
            game.reset()
        except WorldgenError as error:
            _logger.warning("skipped: %s", error)
            damaged.add(entry)
            if len(damaged) == len(games):
                raise InputError(f"none of the {len(games)} games could be opened") from None
        else:
            yield entry.name, entry.task_type, game


def _credit(games: Sequence[GameEntry]) -> str:
    return f"Learned by `worldgen align` from {len(games)} training games in ALFWorld's format ({_AUTHORS})."


def _save_wording(target: World, games: Sequence[GameEntry]) -> None:
    """Each instruction is labelled with the task that the game itself sets."""
    examples = []
    for entry in games:
        try:
            if sentences := instructions_for(entry.path):
                chore = read_chore(task_in(open_game(entry.path).reset().observation))
                examples += [(sentence, chore) for sentence in sentences if chore]
        except WorldgenError as error:
            _logger.warning("skipped: %s", error)
    if examples:
        credit = f"Counted in {len(examples)} instructions by ALFRED's crowd workers ({_AUTHORS})."
        wording = learn_wording(examples, credit).model_dump()
        write_whole(target.folder / WORDING_FILE, json.dumps(wording, indent=0, sort_keys=True) + "\n")
