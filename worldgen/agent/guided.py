"""The policies that ask a language model: alone, behind the world's veto, or with its lookahead."""

from typing import Any

from worldgen.agent.conversation import Advisor, Conversation
from worldgen.agent.dialogue import PROMPTS
from worldgen.agent.lookahead import Stuck
from worldgen.agent.loop import Situation
from worldgen.envs.adapter import idle_command
from worldgen.runs.events import Author, Decision

PROPOSALS = 3
GUARDED_TRIES = 3
FAR_WORSE = 1.5  # steps more than the best known command
# Looking somewhere else never seems to cost more than a step, so only a limit on how often it happens
# keeps a model that wanders from using up the episode.
DEPARTURES = 10


class LlmPolicy:
    """ReAct: the model sees its own earlier replies, and whatever it says is sent."""

    def __init__(self, advisor: Advisor) -> None:
        self._advisor = advisor

    def choose(self, situation: Situation) -> Decision:
        conversation = Conversation(self._advisor, situation)
        command = conversation.command(conversation.opening)
        return conversation.decision(
            command or idle_command(situation.adapter),
            author="model" if command else "nobody",
            plan=_plan(situation),  # for the log alone, as the label of a correction
        )


class GuardedPolicy:
    """The world vetoes a command that would fail, and the model tries again, or else idles."""

    def __init__(self, advisor: Advisor, *, suggest: bool = True) -> None:
        self._advisor, self._suggest = advisor, suggest

    def choose(self, situation: Situation) -> Decision:
        conversation, lookahead = Conversation(self._advisor, situation), situation.lookahead
        text, plan = conversation.opening, _plan(situation)
        suggestion = plan[0] if plan and self._suggest else ""
        vetoes: dict[str, str] = {}
        for _ in range(GUARDED_TRIES):
            command = conversation.command(text)
            if not command or not (reason := lookahead.veto(command)):
                break
            vetoes[command] = reason
            about = {"earns_less": lookahead.has_regrets, "aim": lookahead.aim()}
            text = PROMPTS.render("veto", reason=reason, suggestion=suggestion, **about)
        else:
            command = ""
        author = _author(command, "" if vetoes else command, suggestion)
        command = command or idle_command(situation.adapter)
        return conversation.decision(command, author=author, plan=plan, vetoes=vetoes)


class MpcPolicy:
    """The model proposes, the search looks ahead from each proposal, and the model chooses."""

    def __init__(self, advisor: Advisor, *, overrule: bool = True, suggest: bool = True) -> None:
        self._advisor, self._overrule, self._suggest = advisor, overrule, suggest

    def choose(self, situation: Situation) -> Decision:
        conversation, lookahead = Conversation(self._advisor, situation), situation.lookahead
        idle = idle_command(situation.adapter)
        asked = PROMPTS.render("propose", observation=conversation.opening, count=PROPOSALS)
        proposals = conversation.proposals(asked)[:PROPOSALS]
        plan = _plan(situation)
        suggestion = plan[0] if plan and self._suggest else ""
        cost_of = lookahead.regrets if lookahead.has_regrets else lookahead.steps_to_go
        costs = cost_of(list(dict.fromkeys([*proposals, *plan[:1]])))
        shown = {*proposals, suggestion}
        options = {command: cost for command, cost in costs.items() if cost is not None and command in shown}
        vetoes = {command: reason for command in proposals if (reason := lookahead.veto(command))}
        choice = first = proposals[0] if proposals else ""
        if (options or vetoes) and plan[:1] != [first]:
            text = PROMPTS.render(
                lookahead.advice, options=options, vetoes=vetoes, suggestion=suggestion, aim=lookahead.aim()
            )
            choice = conversation.command(text)
        author = _author(choice, first, "" if choice in proposals else suggestion)
        if (command := choice or idle) not in costs:
            costs = cost_of([*costs, command])
            vetoes |= {command: reason} if (reason := lookahead.veto(command)) else {}
        how: dict[str, Any] = {"regrets" if lookahead.has_regrets else "candidates": costs}
        if self._overrule and plan and (why := _objection(command, plan[0], costs, situation)):
            how |= {"overruled": True, "model_command": choice, "why_overruled": vetoes.get(command, why)}
            command, author = plan[0], "planner"
        return conversation.decision(command, author=author, plan=plan, vetoes=vetoes, **how)


def _author(command: str, first_answer: str, suggestion: str) -> Author:
    """A model that repeats the planner's suggestion has not found the command."""
    if not command:
        return "nobody"
    if command == first_answer:
        return "model"
    return "planner" if command == suggestion else "model with help"


def _objection(command: str, best: str, costs: dict[str, float | None], situation: Situation) -> str:
    """Returns why the model's command may not stand in place of the planner's `best`, or nothing."""
    if command == best:
        return ""
    if (cost := costs[command]) is None:
        return "the planner sees no way on from it"
    if situation.lookahead.has_regrets:
        return ""  # a large one is vetoed, and so has no cost
    if (longer := cost - (costs[best] or cost)) >= FAR_WORSE:
        return f"it takes about {longer:.2g} steps more"
    departures = sum(step.plan[:1] != [step.command] for step in situation.history)
    return f"the model has left the plan {departures} times already" if departures >= DEPARTURES else ""


def _plan(situation: Situation) -> list[str]:
    """Returns the lookahead's plan. Where the world knows no way it is empty, and the model goes on alone."""
    try:
        return situation.lookahead.plan()
    except Stuck:
        return []
