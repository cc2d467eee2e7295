"""Which examples each view takes from each kind of run."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from worldgen.agent.dialogue import system_prompt
from worldgen.agent.score import can_win
from worldgen.export import drafts, episodes
from worldgen.export.dynamics import dynamics
from worldgen.export.episodes import Labels
from worldgen.export.example import Example, Exported, LeftOut
from worldgen.export.played import Played
from worldgen.runs import Run
from worldgen.runs.events import Episode

ViewName: TypeAlias = Literal["repair", "policy", "corrections", "dynamics", "preference"]

_DOUBTFUL = ("unverified", "revised since", "edited since")


@dataclass(frozen=True)
class Selection:
    """Which examples are wanted."""

    view: ViewName | None
    labels: Labels
    evaluation: bool
    unverified: bool
    prompt: Mapping[str, str] | None  # None is that of each run
    balance: bool

    def view_of(self, run: Run) -> ViewName:
        return self.view or ("repair" if run.started.kind == "generate" else "policy")


def examples(runs: Sequence[Run], selection: Selection) -> Iterator[Exported]:
    """`balance` takes episodes at even intervals, since a run has its tasks in the order of their names."""
    counts = _counts_by_type(runs, selection) if selection.balance else Counter[str]()
    fewest, met = min(counts.values(), default=0), Counter[str]()
    for run in runs:
        if run.started.kind == "generate":
            yield from _of_generation(run, selection)
            continue
        for task_type, found in _by_episode(run, selection):
            if counts and _has_example(found):
                if met[task_type] * fewest % counts[task_type] >= fewest:
                    found = [LeftOut("episodes of the commoner types of task (--balance)")]
                met[task_type] += 1
            yield from found


def _counts_by_type(runs: Sequence[Run], selection: Selection) -> Counter[str]:
    return Counter(
        task_type for run in runs for task_type, found in _by_episode(run, selection) if _has_example(found)
    )


def _of_generation(run: Run, selection: Selection) -> Iterator[Exported]:
    view = selection.view_of(run)
    if run.started.evaluation and not selection.evaluation:
        yield LeftOut("generations for benchmark items (--include-evaluation keeps them)")
    elif view not in ("repair", "preference"):
        yield LeftOut(f"generations, which have no {view} view")
    elif (rating := drafts.rating(run)) in _DOUBTFUL and not selection.unverified:
        yield LeftOut(f"generations that are {rating} (--include-unverified keeps them)")
    elif view == "preference":
        yield from drafts.draft_pairs(run)
    else:
        yield from drafts.repair(run)


def _by_episode(run: Run, selection: Selection) -> Iterator[tuple[str, list[Exported]]]:
    """Yields each episode's type of task, with what the view makes of the episode."""
    settings, unfit = run.started.settings, _why_unfit(run, selection)
    prompt = selection.prompt or settings.get("prompt")
    for episode in run.events(Episode):
        system = system_prompt(settings.get("instructions", ""), prompt, episode.task_type)
        found = (
            [LeftOut(unfit)] if unfit else _of_episode(Played(episode, system, can_win(run)), run, selection)
        )
        yield episode.task_type, list(found)


def _of_episode(played: Played, run: Run, selection: Selection) -> Iterator[Exported]:
    view = selection.view_of(run)
    if view == "corrections":
        return episodes.corrections(played, selection.labels)
    if view == "dynamics":
        return dynamics(played, run.started)
    if view == "preference":
        return episodes.action_pairs(played)
    return episodes.policy(played, selection.labels)


def _why_unfit(run: Run, selection: Selection) -> str:
    if run.started.evaluation and not selection.evaluation:
        return "episodes from an evaluation split (--include-evaluation keeps them)"
    if "instructions" not in run.started.settings:
        return "episodes of an environment that is not played in text"
    if selection.view == "repair":
        return "episodes, which have no repair view"
    if run.started.kind != "play" and selection.view != "dynamics":
        return "episodes of alignment, whose experiments are for the dynamics view only"
    return ""


def _has_example(found: Sequence[Exported]) -> bool:
    return any(isinstance(one, Example) for one in found)
