"""An episode as a chat. The policies and the exported data share it, so a tuned model drops straight in."""

from collections.abc import Sequence

from worldgen.llm.prompts import Prompts
from worldgen.runs.events import Decision, Message

PROMPTS = Prompts("worldgen.agent")


def system_prompt(instructions: str) -> str:
    return PROMPTS.render("play", instructions=instructions)


def dialogue(system: str, history: Sequence[Decision]) -> list[Message]:
    messages = [Message(role="system", content=system)]
    for step in history:
        messages += [
            Message(role="user", content=step.observation),
            Message(role="assistant", content=step.command),
        ]
    return messages
