"""Which examples each view takes from each kind of run."""

from collections.abc import Iterator
from typing import Literal, TypeAlias

from worldgen.agent.dialogue import system_prompt
from worldgen.export import drafts, episodes
from worldgen.export.episodes import Labels
from worldgen.export.example import LeftOut, Outcome
from worldgen.runs import Run
from worldgen.runs.events import Episode

ViewName: TypeAlias = Literal["repair", "policy", "corrections", "dynamics", "preference"]


def examples(run: Run, view: ViewName | None, labels: Labels, evaluation: bool) -> Iterator[Outcome]:
    """With no view, `repair` for a generation and `policy` for episodes."""
    barred = run.started.evaluation and not evaluation
    if run.started.kind != "generate":
        for episode in run.events(Episode):
            if barred:
                yield LeftOut("episodes from an evaluation split (--include-evaluation keeps them)")
            else:
                yield from _of_episode(run, episode, view or "policy", labels)
    elif barred:
        yield LeftOut("generations for benchmark items (--include-evaluation keeps them)")
    elif view in (None, "repair"):
        yield from drafts.repair(run)
    elif view == "preference":
        yield from drafts.draft_pairs(run)
    else:
        yield LeftOut(f"generations, which have no {view} view")


def _of_episode(run: Run, episode: Episode, view: ViewName, labels: Labels) -> Iterator[Outcome]:
    if "instructions" not in run.started.settings:
        yield LeftOut("episodes of an environment that is not played in text")
        return
    system = system_prompt(run.started.settings["instructions"])
    if view == "policy":
        yield from episodes.policy(episode, system, labels)
    elif view == "corrections":
        yield from episodes.corrections(episode, system, labels)
    elif view == "preference":
        yield from episodes.action_pairs(episode, system)
    else:
        yield LeftOut(f"episodes, which have no {view} view")
