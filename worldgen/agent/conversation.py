"""The talk with a language model in one step."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from worldgen.agent.dialogue import AFTER_A_THOUGHT, PROMPTS, dialogue, system_prompt
from worldgen.agent.examples import Examples
from worldgen.agent.loop import Situation
from worldgen.agent.reading import Reading, proposals_in, read_reply
from worldgen.llm import Client, ContextOverflow
from worldgen.runs.events import Decision, Message, ModelCall

MOST_THOUGHTS = 4  # in a row; a model that only thinks would never use up its steps


@dataclass(frozen=True)
class Advisor:
    """A language model, with what it is shown beside the episode."""

    client: Client
    examples: Examples | None = None
    prompt: Mapping[str, str] = field(default_factory=dict)


class Conversation:
    def __init__(self, advisor: Advisor, situation: Situation) -> None:
        self._client, self._situation = advisor.client, situation
        self.opening = situation.summary or situation.observation  # of this step's talk
        self._calls: list[ModelCall] = []
        self._turns: list[Message] = []
        self._thoughts: list[str] = []
        self._latest = Reading("", "")
        self._unusable_replies = 0
        self._system = system_prompt(situation.adapter.instructions, advisor.prompt, situation.task_type)
        if advisor.examples:
            first = situation.history[0].observation if situation.history else situation.observation
            self._system += "\n\n" + PROMPTS.render("examples", examples=advisor.examples.like(first))

    def command(self, text: str) -> str:
        """Returns the model's command, or "" if it gives none. Its `think:` turns are answered here."""
        self._latest = self._read(text)
        self._thoughts = []
        while self._latest.is_thought and len(self._thoughts) < MOST_THOUGHTS:
            self._thoughts.append(self._latest.said)
            self._latest = self._read(AFTER_A_THOUGHT)
        if not self._latest.is_known:
            self._unusable_replies += 1 + len(self._thoughts)
        return self._latest.command

    def proposals(self, text: str) -> list[str]:
        """Returns the commands that the model lists, or else the one that it gives."""
        command, call = self.command(text), self._calls[-1]
        if listed := proposals_in(call.reply, self._situation.adapter, call.cut_off):
            self._turns[-1] = Message(role="assistant", content=call.reply)
        self._latest = Reading("", "")  # later prompts ask for one command, and must not show a list
        return listed or [command] * bool(command)

    def decision(self, command: str, **how: Any) -> Decision:
        """Returns the step's record. Later prompts show the model's words if they led to the command."""
        replies = [*self._thoughts, self._latest.said] if command == self._latest.command else []
        return Decision(
            observation=self._situation.observation,
            command=command,
            replies=[] if replies == [command] else replies,
            calls=self._calls,
            unusable_replies=self._unusable_replies,
            **how,
        )

    def _read(self, text: str) -> Reading:
        self._turns.append(Message(role="user", content=text))
        call = self._call(() if self._situation.summary else self._situation.history)
        self._calls.append(call)
        reading = read_reply(call.reply, self._situation.adapter, call.cut_off)
        self._turns.append(
            Message(role="assistant", content=reading.said or "...")
        )  # some refuse an empty one
        return reading

    def _call(self, history: Sequence[Decision]) -> ModelCall:
        try:
            return self._client.ask("policy", [*dialogue(self._system, history), *self._turns])
        except ContextOverflow:
            if len(history) < 2:
                raise
            return self._call([history[0], *history[len(history) // 2 + 1 :]])  # the first holds the task
