"""Repairing a world by play, where the agent has a body, as in Crafter."""

import logging
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from worldgen.align.changes import Alignment
from worldgen.align.embodied.changes import summary
from worldgen.align.embodied.learner import EmbodiedLearner
from worldgen.align.embodied.training import EmbodiedTraining
from worldgen.align.inheritance import move_outdated
from worldgen.align.output import save_alignment
from worldgen.align.rewriting import rewritten
from worldgen.align.training import PlayBudget
from worldgen.batch import Progress
from worldgen.envs.environment import BaseEnvironment, Task
from worldgen.files import write_whole
from worldgen.runs import Run
from worldgen.runs.events import Episode
from worldgen.world import World
from worldgen_planner import parse_domain

if TYPE_CHECKING:
    from worldgen.api.align import AlignSettings

_logger = logging.getLogger(__name__)


def align_embodied(
    environment: BaseEnvironment,
    tasks: Sequence[Task],
    learner: EmbodiedLearner,
    output: tuple[World, Run],
    budget: PlayBudget,
    settings: "AlignSettings",
    progress: Callable[[Progress], None],
) -> Alignment:
    """The world of `output` holds the text of the learner's first rules, and is edited."""
    if settings.survey:
        _logger.warning("--survey does nothing in %s", environment.name)
    (target, run), first = output, learner.first.domain
    training, tracker = EmbodiedTraining(environment, learner, settings.seed), Progress(budget.episodes, 0)

    def keep(episode: Episode) -> None:
        run.append(episode)
        progress(tracker.advance(f"{episode.game}: {episode.surprises} surprises"))

    try:
        stopped = training.run(tasks, budget, keep)
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(f"What was learned so far is in {target.folder}; go on from it with --world.")
        raise
    finally:
        for name in learner.trials:
            learner.fit(name)
        domain, knowledge = learner.rules
        credit = f"Learned by `worldgen align` in {training.steps} steps{environment.credit}."
        target.save_knowledge(knowledge.model_copy(update={"credit": f"{knowledge.credit} {credit}".strip()}))
        # An action that never worked stays out of the world, if it was not in it.
        written = parse_domain(text := target.source("pddl")).value.actions
        actions = {
            name: action
            for name, action in domain.actions.items()
            if name in written or action.effects or action.updates
        }
        write_whole(target.domain_path, rewritten(text, domain._replace(actions=actions)))
    totals = {
        "episodes": len(training.played),
        "steps": training.steps,
        "stopped": stopped,
        "failing_tests": move_outdated(target, first, settings.sandbox) if domain != first else [],
    }
    return save_alignment(summary(learner, target.folder).model_copy(update=totals))
