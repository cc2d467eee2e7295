"""The wire: one chat request, with bounded retries and a clear error for each way it can fail."""

import json
import logging
import math
import re
import time
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import Any

import openai
from pydantic import BaseModel

from worldgen.errors import InputError, LimitError, WorldgenError
from worldgen.llm.completion import Completion
from worldgen.llm.dialect import Dialect
from worldgen.llm.settings import ModelSettings
from worldgen.runs.events import Message

FIRST_WAIT_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 120
_CONNECT_SECONDS = 10
_REPLY_SECONDS = 1800  # a large model on a CPU is this slow
_OVERFLOW = re.compile(
    r"context[ _](length|size|window)|(prompt|input) is too long|maximum model length", re.I
)
_ABOUT_THE_REPLY = re.compile(r"max_tokens|in the completion")

_logger = logging.getLogger(__name__)


class ContextOverflow(LimitError):
    """The prompt is longer than the model can read. A shorter one may work."""


class Server:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._dialect = Dialect()
        self._api = openai.OpenAI(
            base_url=settings.base_url or "https://api.openai.com/v1",
            api_key=settings.api_key or "none",  # the SDK insists on one; a local server does not
            max_retries=0,  # its retries would know nothing of the deadline or the dialect
        )
        url = self._api.base_url
        self.address = f"{url.scheme}://{url.netloc.decode()}{url.path.rstrip('/')}"  # with no password

    @cached_property
    def model(self) -> str:
        if self._settings.model:
            return self._settings.model
        if len(names := self.listed_models()) != 1:
            offered = f" ({self.address} has {', '.join(sorted(names)[:10])})" if names else ""
            raise InputError(f"no model is named; pass --model NAME, or set WORLDGEN_MODEL{offered}")
        return names[0]

    def listed_models(self) -> list[str]:
        try:
            return [str(model.id) for model in self._api.models.list(timeout=_CONNECT_SECONDS)]
        except openai.APIConnectionError as error:
            raise self._unreachable(error) from None
        except openai.AuthenticationError as error:
            raise self._refusal(error.status_code, self._complaint(error)) from None
        except (openai.APIError, AttributeError, TypeError, ValueError):  # not every server lists them
            return []

    def complete(
        self, messages: list[Message], max_tokens: int, schema: type[BaseModel] | None, deadline: float
    ) -> Completion:
        failures = 0
        while True:
            options = self._dialect.options(self._settings.temperature, max_tokens, schema)
            try:
                return self._post(messages, options, deadline)
            except openai.APIConnectionError as error:
                failure, asked_wait = self._unreachable(error), None
            except openai.APIStatusError as error:
                status, complaint = error.status_code, self._complaint(error)
                overflow = status == 413 or _OVERFLOW.search(f"{error.code} {complaint}")
                # When only the room asked for the reply does not fit, the dialect stops asking for it.
                curable = not overflow or (_ABOUT_THE_REPLY.search(complaint) and _limits_reply(options))
                if curable and self._dialect.adapt(options, status, complaint):
                    continue
                if overflow:
                    raise ContextOverflow(f"the prompt is too long for the model: {complaint}") from None
                failure = self._refusal(status, complaint)
                if status not in (408, 409, 429) and status < 500:
                    raise failure from None
                asked_wait = _retry_after(error.response.headers.get("retry-after", ""))
            wait = FIRST_WAIT_SECONDS * 2**failures if asked_wait is None else asked_wait
            failures += 1
            if time.monotonic() + wait >= deadline:
                raise LimitError("the time budget ran out while waiting for the model server")
            if failures > self._settings.retries or wait > LONGEST_WAIT_SECONDS:
                raise failure
            _logger.info("no answer from the model server; trying again in %.1f s", wait)
            time.sleep(wait)

    def _post(self, messages: list[Message], options: dict[str, Any], deadline: float) -> Completion:
        seconds = max(0.001, min(_REPLY_SECONDS, deadline - time.monotonic()))
        turns: list[Any] = [message.model_dump() for message in messages]
        response = self._api.chat.completions.with_raw_response.create(
            model=self.model,
            messages=turns,
            timeout=openai.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS)),
            **options,
        )
        try:
            return Completion.model_validate(json.loads(response.text))
        except ValueError:
            shown = self._one_line(response.text)
            raise InputError(f"{self.address} did not answer with a chat completion: {shown}") from None

    def _unreachable(self, error: openai.APIConnectionError) -> WorldgenError:
        cause = self._one_line(str(error.__cause__ or error))
        return InputError(
            f"cannot reach the model server at {self.address} ({cause}); start it, or check OPENAI_BASE_URL."
        )

    def _refusal(self, status: int, complaint: str) -> WorldgenError:
        advice = {
            401: "; check OPENAI_API_KEY.",
            403: "; check OPENAI_API_KEY.",
            404: "; check --model, and that OPENAI_BASE_URL ends as the server's API does, often in /v1.",
        }
        message = f"the model server at {self.address} answered {status}: {complaint}{advice.get(status, '')}"
        return LimitError(message) if status == 429 else InputError(message)

    def _complaint(self, error: openai.APIStatusError) -> str:
        body = error.body
        return self._one_line(str(body.get("message") or body if isinstance(body, dict) else body or ""))

    def _one_line(self, text: str) -> str:
        key = self._settings.api_key  # servers quote the key that they refuse
        return " ".join((text.replace(key, "[key]") if key and len(key) > 4 else text).split())[:400]


def _limits_reply(options: dict[str, Any]) -> bool:
    return any(name.startswith("max_") for name in options)


def _retry_after(header: str) -> float | None:
    """The header holds seconds or a date."""
    try:
        seconds = float(header)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(header).timestamp() - time.time()
        except ValueError:
            return None
    return max(0.0, seconds) if math.isfinite(seconds) else None
