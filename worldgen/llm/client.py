"""Asks the model, within a budget. A reply comes from a replayed run, the cache or the server."""

import time
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from pydantic import BaseModel

from worldgen.errors import InputError, LimitError, WorldgenError
from worldgen.llm.budget import Budget
from worldgen.llm.cache import ReplyCache
from worldgen.llm.completion import Usage
from worldgen.llm.server import ContextOverflow, Server
from worldgen.llm.settings import ModelSettings
from worldgen.runs import open_run
from worldgen.runs.events import Message, ModelCall

_CHARACTERS_A_TOKEN = 4  # for servers that report no usage
_SHORTEST_REAL_KEY = 12  # placeholders such as "ollama" or "empty" are words that a reply may need


class Client:
    """For one thread. `calls` and `tokens` are what it has spent."""

    def __init__(self, settings: ModelSettings) -> None:
        settings.require()
        self.settings = settings
        self.calls = 0
        self.tokens = 0
        self._budget = settings.budget or Budget(*settings.limits)
        self._cache = ReplyCache(settings.cache) if settings.cache else None
        self._recorded = list(open_run(settings.replay).events(ModelCall)) if settings.replay else []
        self._asked: Counter[str] = Counter()  # by role

    def ask(
        self,
        role: str,
        messages: Sequence[Message],
        *,
        max_tokens: int | None = None,
        schema: type[BaseModel] | None = None,
    ) -> ModelCall:
        """One call, for the caller to log. `role` says who asks.

        A server may ignore `schema`: describe the format in the prompt too, and read the reply with
        `parse_reply`. Raises ContextOverflow, LimitError when a budget is spent, and InputError when the
        server cannot be used.
        """
        turns = [Message(role=turn.role, content=self._without_key(turn.content)) for turn in messages]
        try:
            if spent := self._budget.admit():
                raise LimitError(spent)
            if self.settings.replay:
                call = self._replayed(role, turns)
            else:
                limit = min(max_tokens or self.settings.max_reply_tokens, self.settings.max_reply_tokens)
                call = self._cached_or_served(role, turns, limit, schema)
        except WorldgenError as error:
            error.stops_batch = not isinstance(error, ContextOverflow)
            raise
        self._charge(call, calls=0)  # the budget counted the call when it admitted it
        return call

    def has_run_out(self, role: str) -> bool:
        """Returns whether this is a replay that holds no further reply for the role."""
        recorded = sum(call.role == role for call in self._recorded)
        return bool(self.settings.replay) and recorded <= self._asked[role]

    def count(self, call: ModelCall) -> None:
        """Charges the budget for a call that a resumed run made earlier."""
        self._charge(call, calls=1)

    def _charge(self, call: ModelCall, calls: int) -> None:
        self.calls += 1
        self._asked[call.role] += 1
        self.tokens += call.tokens
        self._budget.charge(call.tokens, calls)

    def _replayed(self, role: str, messages: list[Message]) -> ModelCall:
        """Replies are taken by role and in order, so a replay outlives a change in a prompt's wording."""
        left = [call for call in self._recorded if call.role == role][self._asked[role] :]
        if not left:
            raise InputError(f"{self.settings.replay} holds no further reply for the {role}.")
        return left[0].model_copy(update={"messages": messages})

    def _cached_or_served(
        self, role: str, messages: list[Message], limit: int, schema: type[BaseModel] | None
    ) -> ModelCall:
        if not self._cache:
            return self._served(role, messages, limit, schema)
        request = [
            [self._server.address, self._server.model, self.settings.temperature, role, limit],
            [message.model_dump() for message in messages],
            schema.model_json_schema() if schema else None,
        ]
        return self._cache.call(request, lambda: self._served(role, messages, limit, schema))

    def _served(
        self, role: str, messages: list[Message], limit: int, schema: type[BaseModel] | None
    ) -> ModelCall:
        wait, seconds_left = self._budget.book()
        deadline = time.monotonic() + seconds_left
        if wait > 0:
            time.sleep(max(0, min(wait, seconds_left)))
        completion = self._server.complete(messages, limit, schema, deadline)
        reply, usage = self._without_key(completion.text), completion.usage or Usage()
        sent = sum(len(message.content) for message in messages)
        return ModelCall(
            role=role,
            model=self._server.model,
            messages=messages,
            reply=reply,
            prompt_tokens=usage.prompt_tokens or sent // _CHARACTERS_A_TOKEN,
            completion_tokens=usage.completion_tokens or len(reply) // _CHARACTERS_A_TOKEN,
            cut_off=completion.cut_off,
        )

    @cached_property
    def _server(self) -> Server:
        return Server(self.settings)

    def _without_key(self, text: str) -> str:
        key = self.settings.api_key or ""
        return text.replace(key, "[key]") if len(key) >= _SHORTEST_REAL_KEY else text
