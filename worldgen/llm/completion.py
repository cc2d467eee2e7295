"""Reads a server's answer to a chat request, in the shapes that real servers give it."""

import json
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field

from worldgen.llm import wordings
from worldgen.llm.complaints import Complaint
from worldgen.llm.replies import without_thinking

MAX_REPLY_CHARACTERS = 200_000  # for servers that ignore the limit on tokens


@dataclass(frozen=True)
class Completion:
    text: str = ""
    cut_off: bool = False  # by the limit on the reply
    unfinished: str = ""  # why the reply is not a whole answer
    prompt_tokens: int = 0  # 0 where the server does not say
    completion_tokens: int = 0


def cut_off_at(limit: int) -> str:
    if not limit:
        return "it was cut off at the end of the model's context"
    return f"it was cut off at {limit:,} tokens, thinking included (--max-reply-tokens)"


class _Function(BaseModel):
    arguments: str | dict[str, Any]  # JSON text by the protocol; some servers send the object itself


class _ToolCall(BaseModel):
    function: _Function


class _Part(BaseModel):
    type: str = "text"
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    tool_calls: list[_ToolCall] | None = None
    refusal: str | None = None
    reasoning_content: str | None = None
    reasoning: Any = None

    def answer(self, is_whole: bool) -> str:
        if self.tool_calls:
            arguments = self.tool_calls[0].function.arguments
            return arguments if isinstance(arguments, str) else json.dumps(arguments)
        content = self.content
        if isinstance(content, list):
            content = "".join(part.text for part in content if part.type == "text")
        # A server whose parser misses the end of the thinking files the whole reply under it.
        texts = (content, self.reasoning_content, self.reasoning) if is_whole else (content,)
        return without_thinking(next((text for text in texts if isinstance(text, str) and text.strip()), ""))


class _Choice(BaseModel):
    message: _Message | None = None
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None


class _Body(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


def read_completion(body: str, limit: int) -> Completion | Complaint:
    """A choice with no message is a prompt that was blocked. Raises ValueError if this is no completion."""
    parsed = _Body.model_validate(json.loads(body))
    message, ending = parsed.choices[0].message, parsed.choices[0].finish_reason or ""
    cut_off = bool(wordings.OUT_OF_TOKENS.search(ending))
    if message is None and not cut_off:
        return Complaint(400, f"no reply came, as when a content filter blocks it ({ending or 'no reason'})")
    message = message or _Message()
    text = message.answer(is_whole=not cut_off)
    cut_off |= len(text) > MAX_REPLY_CHARACTERS
    if message.refusal:
        text, unfinished = "", f"the model refused: {message.refusal}"
    elif cut_off:
        unfinished = cut_off_at(limit)
    elif not wordings.FINISHED.fullmatch(ending):
        text, unfinished = "", f"the server ended it early ({ending})"
    else:
        unfinished = "" if text else "it was empty"
    usage = parsed.usage or _Usage()
    prompt_tokens = usage.prompt_tokens or 0
    beyond_the_prompt = (usage.total_tokens or 0) - prompt_tokens  # Gemini counts thinking only in the total
    return Completion(
        # A lone surrogate could never be sent back.
        text=text[:MAX_REPLY_CHARACTERS].encode(errors="replace").decode(),
        cut_off=cut_off,
        unfinished=unfinished,
        prompt_tokens=prompt_tokens,
        completion_tokens=max(usage.completion_tokens or 0, beyond_the_prompt),
    )
