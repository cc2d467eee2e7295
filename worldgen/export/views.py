"""Which examples each view takes from each kind of run."""

from collections.abc import Iterator
from typing import Literal, TypeAlias

from worldgen.agent.dialogue import system_prompt
from worldgen.export import drafts, episodes
from worldgen.export.dynamics import dynamics
from worldgen.export.episodes import Labels
from worldgen.export.example import Exported, LeftOut
from worldgen.export.played import Played
from worldgen.runs import Run
from worldgen.runs.events import Episode

ViewName: TypeAlias = Literal["repair", "policy", "corrections", "dynamics", "preference"]


def examples(
    run: Run, view: ViewName | None, labels: Labels, evaluation: bool, unverified: bool
) -> Iterator[Exported]:
    """With no view, `repair` for a generation and `policy` for episodes."""
    barred = run.started.evaluation and not evaluation
    if run.started.kind != "generate":
        yield from _of_episodes(run, view or "policy", labels, barred)
    elif barred:
        yield LeftOut("generations for benchmark items (--include-evaluation keeps them)")
    elif view not in (None, "repair", "preference"):
        yield LeftOut(f"generations, which have no {view} view")
    elif (rating := drafts.rating(run)) in ("unverified", "revised since") and not unverified:
        yield LeftOut(f"generations that are {rating} (--include-unverified keeps them)")
    elif view == "preference":
        yield from drafts.draft_pairs(run)
    else:
        yield from drafts.repair(run)


def _of_episodes(run: Run, view: ViewName, labels: Labels, barred: bool) -> Iterator[Exported]:
    if barred:
        unfit = "episodes from an evaluation split (--include-evaluation keeps them)"
    elif "instructions" not in run.started.settings:
        unfit = "episodes of an environment that is not played in text"
    elif view == "repair":
        unfit = "episodes, which have no repair view"
    elif run.started.kind != "play" and view != "dynamics":
        unfit = "episodes of alignment, whose experiments are for the dynamics view only"
    else:
        unfit = ""
    instructions, prompt = run.started.settings.get("instructions", ""), run.started.settings.get("prompt")
    for episode in run.events(Episode):
        played = Played(episode, system_prompt(instructions, prompt, episode.task_type))
        if unfit:
            yield LeftOut(unfit)
        elif view == "policy":
            yield from episodes.policy(played, labels)
        elif view == "corrections":
            yield from episodes.corrections(played, labels)
        else:
            yield from dynamics(played, run.started) if view == "dynamics" else episodes.action_pairs(played)
