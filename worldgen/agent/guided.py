"""The policies that ask a language model: alone, behind the world's veto, or with its lookahead."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from worldgen.agent.dialogue import PROMPTS, dialogue, system_prompt
from worldgen.agent.examples import Examples
from worldgen.agent.lookahead import Stuck
from worldgen.agent.loop import Situation
from worldgen.envs.adapter import idle_command
from worldgen.llm import Client, ContextOverflow
from worldgen.runs.events import Decision, Message, ModelCall

PROPOSALS = 3
GUARDED_TRIES = 3
FAR_WORSE = 1.5  # steps more than the best known command
# Looking somewhere else never seems to cost more than a step, so only a limit on how often it happens
# keeps a model that wanders from using up the episode.
DEPARTURES = 10

_MAX_COMMAND_LENGTH = 200
_DECORATION = 16  # characters round a command, as in "1. Action: `...`."


@dataclass(frozen=True)
class Advisor:
    """A language model, and the won episodes that it may be shown."""

    client: Client
    examples: Examples | None = None


class _Conversation:
    """Holds the model calls that are made for one step."""

    def __init__(self, advisor: Advisor, situation: Situation) -> None:
        self._calls: list[ModelCall] = []
        self._unusable_replies = 0
        self._client, self._situation = advisor.client, situation
        self._turns: list[Message] = []
        self._system = system_prompt(situation.adapter.instructions)
        if advisor.examples:
            opening = situation.history[0].observation if situation.history else situation.observation
            self._system += "\n\n" + PROMPTS.render("examples", examples=advisor.examples.like(opening))

    def ask(self, text: str) -> list[str]:
        """Returns the reply's commands that stand alone on a line; else any command; else its last line."""
        adapter = self._situation.adapter
        self._turns.append(Message(role="user", content=text))
        call = self._call(self._situation.history)
        self._calls.append(call)
        self._turns.append(Message(role="assistant", content=call.reply))
        lines = [line.strip() for line in call.reply.strip().splitlines()] or [idle_command(adapter)]
        found = [(command, line) for line in lines for command in adapter.commands_in(line)]
        self._unusable_replies += not (found and call.reply.strip())
        alone = [command for command, line in found if len(line) - len(command) <= _DECORATION]
        return alone or [command for command, _ in found] or [lines[-1][:_MAX_COMMAND_LENGTH]]

    def decision(self, command: str, **how: Any) -> Decision:
        """Returns the record of this step, with its calls."""
        observation, unusable = self._situation.observation, self._unusable_replies
        return Decision(
            observation=observation, command=command, calls=self._calls, unusable_replies=unusable, **how
        )

    def _call(self, history: Sequence[Decision]) -> ModelCall:
        try:
            return self._client.ask("policy", [*dialogue(self._system, history), *self._turns])
        except ContextOverflow:
            if len(history) < 2:
                raise
            return self._call([history[0], *history[len(history) // 2 + 1 :]])  # the first holds the task


class LlmPolicy:
    """Plain ReAct: whatever the model says is sent."""

    def __init__(self, advisor: Advisor) -> None:
        self._advisor = advisor

    def choose(self, situation: Situation) -> Decision:
        conversation = _Conversation(self._advisor, situation)
        command = conversation.ask(situation.observation)[-1]
        plan = _plan(situation)  # for the log alone, as the label of a correction
        return conversation.decision(command, plan=plan)


class GuardedPolicy:
    """The world vetoes a command that would fail, and the model tries again, or else idles."""

    def __init__(self, advisor: Advisor) -> None:
        self._advisor = advisor

    def choose(self, situation: Situation) -> Decision:
        conversation, text = _Conversation(self._advisor, situation), situation.observation
        plan = _plan(situation)
        vetoes: dict[str, str] = {}
        for _ in range(GUARDED_TRIES):
            command = conversation.ask(text)[-1]
            if not (reason := situation.lookahead.veto(command)):
                break
            vetoes[command] = reason
            text = PROMPTS.render("veto", reason=reason, suggestion=next(iter(plan), ""))
        else:
            command = idle_command(situation.adapter)
        return conversation.decision(command, plan=plan, vetoes=vetoes)


class MpcPolicy:
    """The model proposes, the search looks ahead from each proposal, and the model chooses."""

    def __init__(self, advisor: Advisor, *, overrule: bool = True) -> None:
        self._advisor, self._overrule = advisor, overrule

    def choose(self, situation: Situation) -> Decision:
        conversation, lookahead = _Conversation(self._advisor, situation), situation.lookahead
        asked = PROMPTS.render("propose", observation=situation.observation, count=PROPOSALS)
        proposals = list(dict.fromkeys(conversation.ask(asked)))[:PROPOSALS]
        plan = _plan(situation)
        costs = lookahead.steps_to_go(list(dict.fromkeys([*proposals, *plan[:1]])))
        options = {command: cost for command, cost in costs.items() if cost is not None}
        vetoes = {command: reason for command in proposals if (reason := lookahead.veto(command))}
        command = proposals[0]
        if options and plan[:1] != [command]:
            shown = PROMPTS.render(
                "choose", options=options, vetoes=vetoes, suggestion=plan[0] if plan else ""
            )
            command = conversation.ask(shown)[-1]
            if command not in costs:
                costs = lookahead.steps_to_go([*costs, command])
                vetoes |= {command: reason} if (reason := lookahead.veto(command)) else {}
        overruled = self._overrule and bool(plan) and not _is_acceptable(command, plan[0], costs, situation)
        command = plan[0] if overruled else command
        return conversation.decision(command, plan=plan, candidates=costs, vetoes=vetoes, overruled=overruled)


def _is_acceptable(command: str, best: str, costs: dict[str, float | None], situation: Situation) -> bool:
    """Says whether the model's command may stand in place of the planner's `best`."""
    if command == best:
        return True
    if (cost := costs[command]) is None:
        return False
    departures = sum(step.plan[:1] != [step.command] for step in situation.history)
    return departures < DEPARTURES and cost - (costs[best] or cost) < FAR_WORSE


def _plan(situation: Situation) -> list[str]:
    """Returns the lookahead's plan. Where the world knows no way it is empty, and the model goes on alone."""
    try:
        return situation.lookahead.plan()
    except Stuck:
        return []
