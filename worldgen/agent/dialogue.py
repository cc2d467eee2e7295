"""An episode as a chat. The policies and the exported data share it, so a tuned model drops straight in."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from pydantic import RootModel

from worldgen.errors import InputError
from worldgen.files import Location, read_record, read_text
from worldgen.llm.prompts import Prompts
from worldgen.runs.events import Decision, Message

PROMPTS = Prompts("worldgen.agent")
AFTER_A_THOUGHT = "OK."  # as in ReAct
EVERY_TYPE = "*"


def read_prompt(path: Location, task_types: Collection[str] | None = None) -> dict[str, str]:
    """Returns the user's text for each type of task. A file that is not JSON is for every type."""
    if Path(path).suffix.lower() == ".json":
        given = read_record(RootModel[dict[str, str | list[str]]], Path(path)).root
    else:
        given = {EVERY_TYPE: read_text(path)}
    parts = {name: [text] if isinstance(text, str) else text for name, text in given.items()}
    prompt = {name: "\n\n".join(text.strip() for text in texts) for name, texts in parts.items()}
    if not any(text.strip() for text in prompt.values()):
        raise InputError(f"{path} holds no prompt")
    if task_types is not None and (strange := prompt.keys() - {EVERY_TYPE, *task_types}):
        known = ", ".join([EVERY_TYPE, *sorted(filter(None, task_types))])
        raise InputError(f"{path}: no task has the type {min(strange)!r}; the keys can be {known}")
    return prompt


def system_prompt(instructions: str, prompt: Mapping[str, str] | None = None, task_type: str = "") -> str:
    """Returns the user's text for this type of task, or else the adapter's instructions."""
    own = [text for name in dict.fromkeys([EVERY_TYPE, task_type]) if (text := (prompt or {}).get(name))]
    return "\n\n".join(own) or PROMPTS.render("play", instructions=instructions)


def exchanges(step: Decision) -> list[tuple[str, str]]:
    """Returns what the user and the model say in a step, as the prompts of later steps show it."""
    replies = step.replies or [step.command]
    return list(zip([step.observation, *[AFTER_A_THOUGHT] * len(replies)], replies, strict=False))


def dialogue(system: str, history: Sequence[Decision]) -> list[Message]:
    messages = [Message(role="system", content=system)]
    for step in history:
        for user, reply in exchanges(step):
            messages += [Message(role="user", content=user), Message(role="assistant", content=reply)]
    return messages
