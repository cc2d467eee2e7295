"""Sums up the episodes of a run."""

from collections import Counter, defaultdict
from collections.abc import Container
from pathlib import Path

from pydantic import BaseModel

from worldgen.agent.achievements import geometric_score, success_rates
from worldgen.agent.credit import author_of, is_won_unaided
from worldgen.runs import Run
from worldgen.runs.events import Episode, ModelCall, Record, Skipped
from worldgen.runs.ledger import not_among

_FIRST_MAX_STEPS = 50  # of the runs that release 0.1 stored without saying


class Tally(BaseModel):
    """The totals and means of some episodes."""

    episodes: int
    won: int
    mean_steps: float  # a lost episode counts as the most steps allowed
    invalid_actions: int
    overrules: int
    model_calls: int
    tokens: int
    mean_return: float = 0  # of the sum of an episode's rewards
    vetoes: int = 0
    unusable_replies: int = 0  # that held no command
    unfinished_replies: int = 0
    cut_prompts: int = 0  # of which the server seems to have dropped a part
    policy_replies: int = 0
    commands: int = 0
    own_commands: int = 0  # that the model found itself, if need be after a veto
    won_unaided: int = 0  # by the model's first answer at every step
    own_share: float = 0  # of the commands


class Score(Tally):
    """How an agent did on some games: in all, and by task type."""

    by_task: dict[str, Tally]
    lost: dict[str, str]  # each game's reason
    skipped: dict[str, str]  # the games that could not be opened
    run: Path
    unscored_tokens: int = 0  # paid for in episodes that were stopped, and not used again
    can_win: bool = True  # False where only the return counts, so that `won` says nothing
    compact: bool = False  # the model was shown the agent's summary, and so did not have to remember
    foresight: bool = False  # the planner searched a copy of the very game that was played
    achievements: dict[str, float] = {}  # where the game has them: the percentage of episodes with each
    score: float | None = None  # their geometric mean, from 0 to 100

    @property
    def credit(self) -> str:
        """Says who earned the score."""
        if not self.policy_replies:
            return "no model chose a command"
        unaided = f"won with no help: {self.won_unaided:,} of {self.episodes:,}; " * self.can_win
        return (
            f"the model's own commands: {self.own_commands:,} of {self.commands:,} ({self.own_share:.0%}); "
            f"{unaided}{self.overrules:,} overruled, {self.vetoes:,} vetoed, "
            f"{self.unusable_replies:,} replies with no command"
            + "; the agent kept the notes of what was seen (--compact)"
            * self.compact
        )

    @property
    def warnings(self) -> list[str]:
        """Lists what keeps the score from being a measure of the model."""
        found = []
        if self.foresight:
            found.append("the planner tries its commands in a copy of the game, so its wins are no score")
        if self.policy_replies and self.unusable_replies >= self.policy_replies:
            found.append(
                f"none of the model's {self.policy_replies:,} replies held a command, so it earned nothing"
            )
        if self.unfinished_replies:
            found.append(
                f"{self.unfinished_replies:,} replies were cut off (--max-reply-tokens), filtered or empty"
            )
        if self.cut_prompts:
            found.append(f"the server seems to have dropped part of {self.cut_prompts:,} prompts")
        return found


def score(run: Run, games: Container[str] | None = None) -> Score:
    """Scores the named games, or all of them."""
    sums: dict[str, Counter[str]] = defaultdict(Counter)
    returns: dict[str, float] = defaultdict(float)
    stopped: dict[str, list[ModelCall]] = defaultdict(list)
    lost: dict[str, str] = {}
    skipped: dict[str, str] = {}
    unlocked: list[dict[str, bool]] = []
    for event in run.events(Record):
        if isinstance(event, Skipped) and (games is None or event.item in games):
            skipped[event.item] = event.reason
        elif isinstance(event, ModelCall) and event.game and (games is None or event.game in games):
            stopped[event.game].append(event)
        elif isinstance(event, Episode) and (games is None or event.game in games):
            skipped.pop(event.game, None)
            if event.game in stopped:
                stopped[event.game] = not_among(stopped[event.game], event.calls)
            sums[event.task_type].update(_counts(event), steps=counted_steps(run, event))
            returns[event.task_type] += episode_return(event)
            unlocked.append(event.achievements)
            if not event.won:
                lost[event.game] = event.reason
    return Score(
        **_tally(sum(sums.values(), Counter[str]()), sum(returns.values())).model_dump(),
        by_task={name: _tally(sums[name], returns[name]) for name in sorted(sums)},
        lost=lost if can_win(run) else {},
        can_win=can_win(run),
        compact=bool(run.started.settings.get("compact")),
        foresight=bool(run.started.settings.get("foresight")) and run.started.settings["policy"] != "llm",
        skipped=skipped,
        run=run.folder,
        unscored_tokens=sum(call.tokens for calls in stopped.values() for call in calls),
        achievements=(rates := success_rates(unlocked)),
        score=geometric_score(rates),
    )


def _counts(episode: Episode) -> dict[str, int]:
    steps, calls = episode.steps, episode.calls
    return {
        "episodes": 1,
        "won": int(episode.won),
        "invalid_actions": sum(step.refused for step in steps),
        "overrules": sum(step.overruled for step in steps),
        "model_calls": len(calls),
        "tokens": sum(call.tokens for call in calls),
        "vetoes": sum(len(step.vetoes) for step in steps),
        "unusable_replies": sum(step.unusable_replies for step in steps),
        "unfinished_replies": sum(bool(call.unfinished) or call.cut_off for call in calls),
        "cut_prompts": sum(call.prompt_cut for call in calls),
        "policy_replies": sum(call.role == "policy" for call in calls),
        "commands": len(steps),
        "own_commands": sum(author_of(step) in ("model", "model with help") for step in steps),
        "won_unaided": is_won_unaided(episode),
    }


def can_win(run: Run) -> bool:
    return bool(run.started.settings.get("can_win", True))


def counted_steps(run: Run, episode: Episode) -> int:
    """A lost game counts as the most steps allowed, unless it is judged by its rewards."""
    limit = run.started.settings.get("max_steps", _FIRST_MAX_STEPS if episode.total_reward is None else None)
    return len(episode.steps) if episode.won or limit is None else int(limit)


def episode_return(episode: Episode) -> float:
    """Release 0.1 logged no reward in the games whose only reward is 1 for the win."""
    return float(episode.won) if episode.total_reward is None else episode.total_reward


def _tally(sums: Counter[str], total_return: float) -> Tally:
    episodes = max(1, sums["episodes"])
    ratios = {
        "mean_steps": round(sums["steps"] / episodes, 2),
        "mean_return": total_return / episodes,
        "own_share": sums["own_commands"] / max(1, sums["commands"]),
    }
    return Tally.model_validate({name: sums[name] for name in Tally.model_fields} | ratios)
