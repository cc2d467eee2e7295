"""The views of an episode that teach what to do. All of them use the `llm` policy's prompt.

The agent sees only the text, so its logged plans rest on nothing that these prompts leave out.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from worldgen.export.example import Example, LeftOut, Outcome, Turn
from worldgen.runs.events import Episode, Step

_STAND_IN = re.compile(r"\bunseen[ -]([^\W\d]+)[ -]\d+")  # a thing that a plan only expects to find
_STEPS_TOLD = 3


@dataclass(frozen=True)
class Labels:
    """What a label says before its command."""

    reasoning: bool = False
    progress: bool = False

    def of(self, command: str, step: Step) -> str:
        lines = []
        on_plan = step.plan[:1] == [command]
        if self.reasoning and on_plan:
            lines.append(_reasoning(step.plan))
        # The lookahead's estimate: the number of steps that the episode went on to take depends on what was hidden.
        if self.progress and (steps := len(step.plan) if on_plan else step.candidates.get(command)):
            lines.append(f"Steps to go: about {round(steps)}.")
        return "\n".join([*lines, command])


def policy(episode: Episode, system: str, labels: Labels) -> Iterator[Outcome]:
    if not episode.won:
        yield LeftOut("episodes that were lost")
        return
    turns = [
        Turn(step.observation, step.command, None if _is_mistake(step) else labels.of(step.command, step))
        for step in episode.steps
    ]
    while turns and turns[-1].label is None:
        turns.pop()
    yield example_of(episode, system, turns) if turns else LeftOut("episodes with no sound step")


def corrections(episode: Episode, system: str, labels: Labels) -> Iterator[Outcome]:
    if not any(step.calls for step in episode.steps):
        yield LeftOut("episodes that no model played")
        return
    for at, step in enumerate(episode.steps):
        if not step.plan:
            yield LeftOut("states in which the planner had no plan")
        elif step.refused and step.command == step.plan[0]:
            yield LeftOut("states in which the planner's command was refused")
        else:
            yield example_of(episode, system, _asking(episode.steps, at, labels.of(step.plan[0], step)))


def action_pairs(episode: Episode, system: str) -> Iterator[Outcome]:
    """A command that worked, against each that failed in the same state, in the game or in the world."""
    pairs = 0
    for at, step in enumerate(episode.steps):
        failed = dict.fromkeys([*step.vetoes, *([step.command] if _is_blunder(step) else [])])
        blunders = sum(
            1 for _ in takewhile(_is_blunder, episode.steps[at:])
        )  # these left the state as it was
        for worked in episode.steps[at + blunders :][:1]:
            if not _is_mistake(worked) and step.plan[:1] == [worked.command]:
                for command in filter(worked.command.__ne__, failed):
                    pairs += 1
                    yield example_of(episode, system, _asking(episode.steps, at, worked.command), command)
    if not pairs:
        yield LeftOut("episodes with no state in which one command failed and another worked")


def example_of(episode: Episode, system: str, turns: Sequence[Turn], rejected: str | None = None) -> Example:
    task = (
        episode.game.rpartition("/trial_")[0] or episode.game
    )  # the trials of a task share a room and a goal
    models = frozenset(call.model for step in episode.steps for call in step.calls)
    return Example(task, system, turns, models, rejected)


def _is_mistake(step: Step) -> bool:
    """Refused, or not shown by the lookahead to be as good as the planner's command."""
    if step.refused:
        return True
    if not step.plan or step.command == step.plan[0]:
        return False
    cost, best = step.candidates.get(step.command), step.candidates.get(step.plan[0])
    return cost is None or best is None or cost > best


def _is_blunder(step: Step) -> bool:
    """Refused, for a reason that the player could have known."""
    return step.refused and not getattr(step, "excused", False) and step.plan[:1] != [step.command]


def _asking(steps: Sequence[Step], at: int, label: str) -> list[Turn]:
    history = [Turn(step.observation, step.command, None) for step in steps[:at]]
    return [*history, Turn(steps[at].observation, label, label)]


def _reasoning(plan: Sequence[str]) -> str:
    sought = next((found[1] for command in plan[:_STEPS_TOLD] if (found := _STAND_IN.search(command))), None)
    told = ", then ".join(_STAND_IN.sub(r"the \1", command) for command in plan[:_STEPS_TOLD])
    return f"I still have to find the {sought}. My best guess: {told}." if sought else f"My plan: {told}."
