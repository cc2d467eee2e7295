"""The policies that ask a language model: alone, behind the world's veto, or with its lookahead."""

from collections.abc import Sequence

from worldgen.agent.dialogue import PROMPTS, dialogue, system_prompt
from worldgen.agent.lookahead import Stuck
from worldgen.agent.loop import IDLE_COMMAND, Situation
from worldgen.llm import Client, ContextOverflow
from worldgen.runs.events import Message, ModelCall, Step

PROPOSALS = 3
GUARDED_TRIES = 3
FAR_WORSE = 1.5  # steps more than the best known command
# Looking somewhere else never seems to cost more than a step, so only a limit on how often it happens
# keeps a model that wanders from using up the episode.
DEPARTURES = 10

_MAX_COMMAND_LENGTH = 200


class _Conversation:
    """The calls made for one step."""

    def __init__(self, client: Client, situation: Situation) -> None:
        self.calls: list[ModelCall] = []
        self._client, self._situation = client, situation
        self._turns: list[Message] = []

    def ask(self, text: str) -> list[str]:
        """The commands in the reply. A reply that has none is taken at its last line."""
        self._turns.append(Message(role="user", content=text))
        call = self._call(self._situation.history)
        self.calls.append(call)
        self._turns.append(Message(role="assistant", content=call.reply))
        last_line = call.reply.strip().rpartition("\n")[2].strip()[:_MAX_COMMAND_LENGTH]
        return self._situation.adapter.commands_in(call.reply) or [last_line or IDLE_COMMAND]

    def _call(self, history: Sequence[Step]) -> ModelCall:
        system = system_prompt(self._situation.adapter.instructions)
        try:
            return self._client.ask("policy", [*dialogue(system, history), *self._turns])
        except ContextOverflow:
            if len(history) < 2:
                raise
            return self._call([history[0], *history[len(history) // 2 + 1 :]])  # the first holds the task


class LlmPolicy:
    """Plain ReAct: whatever the model says is sent."""

    def __init__(self, client: Client) -> None:
        self._client = client

    def choose(self, situation: Situation) -> Step:
        conversation = _Conversation(self._client, situation)
        command = conversation.ask(situation.observation)[-1]
        return Step(observation=situation.observation, command=command, calls=conversation.calls)


class GuardedPolicy:
    """The world vetoes a command that would fail, and the model tries again, or else idles."""

    def __init__(self, client: Client) -> None:
        self._client = client

    def choose(self, situation: Situation) -> Step:
        conversation, text = _Conversation(self._client, situation), situation.observation
        vetoes: dict[str, str] = {}
        for _ in range(GUARDED_TRIES):
            command = conversation.ask(text)[-1]
            if not (reason := situation.lookahead.veto(command)):
                break
            vetoes[command] = reason
            text = PROMPTS.render("veto", reason=reason, suggestion=next(iter(_plan(situation)), ""))
        else:
            command = IDLE_COMMAND
        return Step(
            observation=situation.observation, command=command, vetoes=vetoes, calls=conversation.calls
        )


class MpcPolicy:
    """The model proposes, the search looks ahead from each proposal, and the model chooses."""

    def __init__(self, client: Client, *, overrule: bool = True) -> None:
        self._client, self._overrule = client, overrule

    def choose(self, situation: Situation) -> Step:
        conversation, lookahead = _Conversation(self._client, situation), situation.lookahead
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
        overruled = self._overrule and bool(plan) and not _is_acceptable(command, plan[0], costs, situation)
        return Step(
            observation=situation.observation,
            command=plan[0] if overruled else command,
            plan=plan,
            candidates=costs,
            vetoes=vetoes,
            overruled=overruled,
            calls=conversation.calls,
        )


def _is_acceptable(command: str, best: str, costs: dict[str, float | None], situation: Situation) -> bool:
    if command == best:
        return True
    if (cost := costs[command]) is None:
        return False
    departures = sum(step.plan[:1] != [step.command] for step in situation.history)
    return departures < DEPARTURES and cost - (costs[best] or cost) < FAR_WORSE


def _plan(situation: Situation) -> list[str]:
    """Where the world knows no way, the model goes on alone."""
    try:
        return situation.lookahead.plan()
    except Stuck:
        return []
