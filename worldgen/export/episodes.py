"""The views of an episode that teach what to do. All of them use the `llm` policy's prompt.

The agent sees only the text, so its logged plans rest on nothing that these prompts leave out.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from worldgen.agent.dialogue import exchanges
from worldgen.export.example import Exchange, Exported, LeftOut
from worldgen.export.played import STAND_IN, Played
from worldgen.runs.events import Decision

_STEPS_TOLD = 3
_UNLOCKING_REWARD = 0.5


@dataclass(frozen=True)
class Labels:
    """What a label says before its command."""

    reasoning: bool = False
    progress: bool = False

    def of(self, command: str, step: Decision) -> str:
        lines = []
        on_plan = step.plan[:1] == [command]
        if self.reasoning and on_plan:
            lines.append(_reasoning(step.plan))
        # An estimate, because how long the episode went on to take depends on what was still hidden.
        if self.progress and (steps := len(step.plan) if on_plan else step.candidates.get(command)):
            lines.append(f"Steps to go: about {round(steps)}.")
        return "\n".join([*lines, command])


def policy(played: Played, labels: Labels) -> Iterator[Exported]:
    steps = played.episode.steps
    if any(played.episode.achievements.values()):
        # What follows the last achievement led to nothing. These plans count actions, and not steps.
        last = max((at for at, step in enumerate(steps) if step.reward > _UNLOCKING_REWARD), default=-1)
        steps, labels = steps[: last + 1], replace(labels, progress=False)
    elif played.can_win and not played.episode.won:
        yield LeftOut("episodes that were lost")
        return
    if steps and steps[0].summary:
        yield from _summarised(played, steps, labels)
        return
    turns = []
    for at, step in enumerate(steps):
        label = None if played.is_mistake(at) else labels.of(step.command, step)
        turns.append(Exchange(step.observation, label or step.command, label))
    while turns and turns[-1].label is None:
        turns.pop()
    yield played.example(turns) if turns else LeftOut("episodes with no sound step")


def _summarised(played: Played, steps: Sequence[Decision], labels: Labels) -> Iterator[Exported]:
    """Under a compact prompt, each step is a dialogue of its own."""
    for at, step in enumerate(steps):
        if not played.is_mistake(at):
            yield played.example(_asking(steps, at, labels.of(step.command, step)))


def corrections(played: Played, labels: Labels) -> Iterator[Exported]:
    steps = played.episode.steps
    if not any(call.role == "policy" for step in steps for call in step.calls):
        yield LeftOut("episodes that no model played")
        return
    for at, step in enumerate(steps):
        if not step.plan:
            yield LeftOut("states in which the planner had no plan")
        elif step.refused and step.command == step.plan[0]:
            yield LeftOut("states in which the planner's command was refused")
        else:
            yield played.example(_asking(steps, at, labels.of(step.plan[0], step)))


def action_pairs(played: Played) -> Iterator[Exported]:
    """A sound command that worked, against each that the game or the world refused in the same state."""
    steps, pairs = played.episode.steps, 0
    for at, step in enumerate(steps):
        # A blunder leaves the state as it was, and shows nothing that the next command could rest on.
        after = next((later for later in range(at, len(steps)) if not _is_blunder(steps[later])), None)
        if after is None or not steps[after].plan or played.is_mistake(after):
            continue
        chosen = steps[after].command
        for rejected in dict.fromkeys([*step.vetoes, step.command]):
            if rejected != chosen:
                pairs += 1
                yield played.example(_asking(steps, at, chosen), rejected=rejected)
    if not pairs:
        yield LeftOut("episodes with no state in which one command failed and another worked")


def _is_blunder(step: Decision) -> bool:
    """Refused, and not for a cause that was hidden from the planner too."""
    return step.refused and not step.excused and step.plan[:1] != [step.command]


def _asking(steps: Sequence[Decision], at: int, label: str) -> list[Exchange]:
    if steps[at].summary:
        return [Exchange(steps[at].summary, label, label)]
    history = [Exchange(user, reply, None) for step in steps[:at] for user, reply in exchanges(step)]
    return [*history, Exchange(steps[at].observation, label, label)]


def _reasoning(plan: Sequence[str]) -> str:
    sought = next((found[1] for command in plan[:_STEPS_TOLD] if (found := STAND_IN.search(command))), None)
    told = ", then ".join(STAND_IN.sub(r"the \1", command) for command in plan[:_STEPS_TOLD])
    return f"I still have to find the {sought}. My best guess: {told}." if sought else f"My plan: {told}."
