"""Reads a server's answer to a chat request, in the shapes that real servers give it."""

import json
from typing import Any

from pydantic import BaseModel, Field

from worldgen.llm.replies import without_thinking

MAX_REPLY_CHARACTERS = 200_000  # for servers that ignore the limit on tokens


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
    reasoning_content: str | None = None
    reasoning: Any = None

    def answer(self) -> str:
        if self.tool_calls:
            arguments = self.tool_calls[0].function.arguments
            return arguments if isinstance(arguments, str) else json.dumps(arguments)
        content = self.content
        if isinstance(content, list):
            content = "".join(part.text for part in content if part.type == "text")
        # A server whose parser misses the end of the thinking files the whole reply under it.
        texts = (content, self.reasoning_content, self.reasoning)
        return without_thinking(next((text for text in texts if isinstance(text, str) and text.strip()), ""))


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: Usage | None = None

    @property
    def text(self) -> str:
        answer = self.choices[0].message.answer()[:MAX_REPLY_CHARACTERS]
        return answer.encode(errors="replace").decode()  # a lone surrogate could never be sent back

    @property
    def cut_off(self) -> bool:
        return self.choices[0].finish_reason == "length" or len(self.text) == MAX_REPLY_CHARACTERS
