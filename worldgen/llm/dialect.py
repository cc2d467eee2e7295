"""Servers differ in the requests that they accept. A dialect is what one has not yet refused."""

import math
import re
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel

from worldgen.llm import wordings
from worldgen.llm.complaints import Cause, Complaint
from worldgen.runs.events import Message

_SHORTEST_LIMIT = 500  # tokens; below it, the server is left to give what room its context has


@dataclass(frozen=True)
class Request:
    messages: list[Message]
    max_tokens: int
    sampling: dict[str, float]  # the temperature and the seed
    schema: type[BaseModel] | None = None

    @property
    def characters(self) -> int:
        return sum(len(message.content) for message in self.messages)


@dataclass(frozen=True)
class Dialect:
    # max_tokens is first because a server that wants the newer name says so, while one that
    # does not know the newer name ignores it in silence.
    limit_names: tuple[str, ...] = ("max_tokens", "max_completion_tokens")
    schema_forms: tuple[str, ...] = ("response_format", "tools")
    refused_sampling: frozenset[str] = frozenset()
    takes_system_role: bool = True
    lowered_limit: int = 0  # 0 for whatever the context has left
    lowered_for: float = math.inf  # the characters of that prompt; a much shorter one may leave more room

    def body(self, request: Request) -> dict[str, Any]:
        body: dict[str, Any] = {"messages": self._turns(request.messages)}
        body |= {name: value for name, value in request.sampling.items() if name not in self.refused_sampling}
        if self.limit_names and self.limit(request):
            body[self.limit_names[0]] = self.limit(request)
        if request.schema and self.schema_forms:
            body |= _schema_options(self.schema_forms[0], request.schema)
        return body

    def limit(self, request: Request) -> int:
        if 2 * request.characters >= self.lowered_for:
            return min(self.lowered_limit, request.max_tokens)
        return request.max_tokens

    def adapted(self, request: Request, complaint: Complaint) -> "Dialect | None":
        """Returns a dialect without what the complaint is about, or None if there is no such dialect."""
        if self._wants_a_lower_limit(request, complaint):
            return self._with_lower_limit(request, complaint)
        # llama.cpp answers 500 to what a model's template or grammar cannot take.
        if complaint.cause is not Cause.BAD_REQUEST and complaint.status not in (500, 501):
            return None
        text = complaint.text
        for name in request.sampling.keys() - self.refused_sampling:
            if re.search(rf"\b{name}\b", text, re.I):
                return replace(self, refused_sampling=self.refused_sampling | {name})
        if self.limit_names and wordings.LIMIT_NAME.search(text):
            return replace(self, limit_names=self.limit_names[1:])
        has_system = self.takes_system_role and request.messages[0].role == "system"
        if has_system and wordings.NO_SYSTEM_ROLE.search(text):
            return replace(self, takes_system_role=False)
        if complaint.cause is Cause.BAD_REQUEST or wordings.ABOUT_THE_SCHEMA.search(text):
            return self.without_schema_form(request)
        return None

    def without_schema_form(self, request: Request) -> "Dialect | None":
        if not (request.schema and self.schema_forms):
            return None
        return replace(self, schema_forms=self.schema_forms[1:])

    def _wants_a_lower_limit(self, request: Request, complaint: Complaint) -> bool:
        text = complaint.text
        if not (self.limit_names and self.limit(request)) or complaint.status in (401, 403, 404):
            return False
        if complaint.cause is Cause.BUSY and complaint.status != 500:
            return False
        quotes_the_limit = self.limit(request) in _numbers(text)
        names_the_reply = bool(wordings.ABOUT_THE_REPLY.search(text))
        if complaint.cause is Cause.OVERFLOW:
            return quotes_the_limit or names_the_reply
        if wordings.UNKNOWN_OPTION.search(text):
            return False
        return quotes_the_limit or (names_the_reply and bool(wordings.TOO_MUCH.search(text)))

    def _with_lower_limit(self, request: Request, complaint: Complaint) -> "Dialect | None":
        """Halves it, unless the complaint has a number above that, which may be the server's own limit."""
        refused = self.limit(request)
        if refused > _SHORTEST_LIMIT:
            offered = [number for number in _numbers(complaint.text) if number <= 0.9 * refused]
            limit = max(_SHORTEST_LIMIT, refused // 2, *offered)
        elif complaint.cause is Cause.OVERFLOW:
            limit = 0
        else:
            return None
        return replace(self, lowered_limit=limit, lowered_for=request.characters)

    def _turns(self, messages: list[Message]) -> list[dict[str, str]]:
        turns = [message.model_dump() for message in messages]
        if self.takes_system_role or turns[0]["role"] != "system":
            return turns
        opening = "\n\n".join(turn["content"] for turn in turns[:2])
        return [{"role": "user", "content": opening}, *turns[2:]]


def _schema_options(form: str, schema: type[BaseModel]) -> dict[str, Any]:
    name, shape = "answer", schema.model_json_schema()
    if form == "response_format":
        return {form: {"type": "json_schema", "json_schema": {"name": name, "schema": shape}}}
    tool = {"type": "function", "function": {"name": name, "parameters": shape}}
    return {"tools": [tool], "tool_choice": "required"}


def _numbers(text: str) -> list[int]:
    return [int(number.replace(",", "")) for number in re.findall(r"\b\d{1,9}(?:,\d{3}\b){0,2}\b", text)]
