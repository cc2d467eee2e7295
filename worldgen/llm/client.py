"""Asks the model, within a budget. A reply comes from a replayed run, the cache or the server."""

import logging
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property

from pydantic import BaseModel

from worldgen.errors import InputError, LimitError, WorldgenError
from worldgen.findings import printable
from worldgen.llm import truncation
from worldgen.llm.budget import Budget
from worldgen.llm.cache import ReplyCache
from worldgen.llm.dialect import Request
from worldgen.llm.server import ContextOverflow, PromptRefused, Server
from worldgen.llm.settings import ModelSettings
from worldgen.runs import Run, open_run
from worldgen.runs.events import Episode, Message, ModelCall

_CHARACTERS_A_TOKEN = 4  # for servers that report no usage
_SHORTEST_REAL_KEY = 12  # placeholders such as "ollama" or "empty" are words that a reply may need

_logger = logging.getLogger(__name__)


class Client:
    """For one thread. `calls` and `tokens` are what it has spent."""

    def __init__(self, settings: ModelSettings) -> None:
        settings.require()
        self.settings = settings
        self.calls = 0
        self.tokens = 0
        self._budget = settings.budget or Budget(*settings.limits)
        self._cache = ReplyCache(settings.cache) if settings.cache else None
        self._recorded = _replayable(open_run(settings.replay)) if settings.replay else []
        self._asked: Counter[str] = Counter()  # by role
        self._repeats: Counter[int] = Counter()  # of each prompt, in this episode
        self._truncation = truncation.TruncationWatch()
        self._warned: set[str] = set()
        self._paid_for: list[ModelCall] = []
        self._keep: Callable[[ModelCall], None] = lambda call: None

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
        `parse_reply`. ContextOverflow and PromptRefused are about this prompt alone. Any other error stops
        a batch: LimitError when a budget is spent, and InputError when the server cannot be used.
        """
        turns = [Message(role=turn.role, content=self._without_key(turn.content)) for turn in messages]
        self._repeats[hash(tuple(turns))] += 1
        for earlier in self._paid_for:
            if (earlier.role, earlier.messages) == (role, turns):
                self._paid_for.remove(earlier)
                return earlier.model_copy(update={"game": ""})
        try:
            if spent := self._budget.admit():
                raise LimitError(spent)
            if self.settings.replay:
                call = self._replayed(role, turns)
            else:
                limit = min(max_tokens or self.settings.max_reply_tokens, self.settings.max_reply_tokens)
                call = self._cached_or_served(role, Request(turns, limit, self._sampling(turns), schema))
        except WorldgenError as error:
            error.stops_batch = not isinstance(error, ContextOverflow | PromptRefused)
            raise
        self._charge(call, calls=0)  # the budget counted the call when it admitted it
        self._keep(call)
        if call.unfinished:
            self._warn_once(f"a reply to the {role} is unfinished: {call.unfinished}")
        if call.prompt_cut:
            self._warn_once(truncation.WARNING)
        return call

    @property
    def model(self) -> str:
        """The model that was named, or else the server's only one."""
        return self._server.model

    def begin(self, paid_for: Sequence[ModelCall], keep: Callable[[ModelCall], None]) -> None:
        """Begins an episode. A stopped try's calls answer the same prompts, and `keep` gets each new one."""
        self._paid_for, self._keep = list(paid_for), keep
        self._repeats.clear()

    def has_run_out(self, role: str) -> bool:
        """Returns whether this is a replay that holds no further reply for the role."""
        recorded = sum(call.role == role for call in self._recorded)
        return bool(self.settings.replay) and recorded <= self._asked[role]

    def count(self, call: ModelCall) -> None:
        """Charges the budget for a call that a resumed run made earlier."""
        self._charge(call, calls=1)

    def _sampling(self, messages: list[Message]) -> dict[str, float]:
        """A repeated prompt gets the next seed. With the same one, an agent could never leave a loop."""
        sampling = self.settings.sampling
        if "seed" in sampling:
            sampling["seed"] += self._repeats[hash(tuple(messages))] - 1
        return sampling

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

    def _cached_or_served(self, role: str, request: Request) -> ModelCall:
        if not self._cache:
            return self._served(role, request)
        key = [
            [self._server.address, self._server.model, *request.sampling.values(), role, request.max_tokens],
            [message.model_dump() for message in request.messages],
            request.schema.model_json_schema() if request.schema else None,
        ]
        return self._cache.call(key, lambda: self._served(role, request))

    def _served(self, role: str, request: Request) -> ModelCall:
        wait, seconds_left = self._budget.book()
        deadline = time.monotonic() + seconds_left
        if wait > 0:
            time.sleep(max(0, min(wait, seconds_left)))
        completion = self._server.complete(request, deadline)
        reply = self._without_key(completion.text)
        return ModelCall(
            role=role,
            model=self._server.model,
            messages=request.messages,
            reply=reply,
            prompt_tokens=completion.prompt_tokens or request.characters // _CHARACTERS_A_TOKEN,
            completion_tokens=completion.completion_tokens or len(reply) // _CHARACTERS_A_TOKEN,
            cut_off=completion.cut_off,
            unfinished=completion.unfinished,
            prompt_cut=self._truncation.was_cut(request.messages, completion.prompt_tokens),
        )

    def _warn_once(self, problem: str) -> None:
        if problem not in self._warned:
            self._warned.add(problem)
            _logger.warning("%s", printable(problem))

    @cached_property
    def _server(self) -> Server:
        return Server(self.settings)

    def _without_key(self, text: str) -> str:
        key = self.settings.api_key or ""
        return text.replace(key, "[key]") if len(key) >= _SHORTEST_REAL_KEY else text


def _replayable(run: Run) -> list[ModelCall]:
    if run.started.kind == "play":
        return [call for episode in run.events(Episode) for call in episode.calls]
    return list(run.events(ModelCall))
