"""Decides what each outcome of a request leads to: an answer, another request, a wait, or an error."""

import logging
import time
from dataclasses import replace
from functools import cached_property

from worldgen.errors import InputError, LimitError, WorldgenError
from worldgen.llm import wordings
from worldgen.llm.complaints import NO_ANSWER, Cause, Complaint
from worldgen.llm.completion import Completion, cut_off_at, read_completion
from worldgen.llm.dialect import Dialect, Request
from worldgen.llm.settings import ModelSettings
from worldgen.llm.wire import Wire

FIRST_WAIT_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 120
_RATE_LIMIT_RETRIES = 8  # two minutes of waits, since most rate limits are counted by the minute
_REPLY_SECONDS = 1800  # a large model on a CPU is this slow
_OUT_OF_TIME = "the time budget ran out while waiting for the model server"

_logger = logging.getLogger(__name__)


class ContextOverflow(LimitError):
    """The prompt is longer than the model can read. A shorter one may work."""


class PromptRefused(InputError):
    """The server will not answer this prompt. It may answer others."""


class Server:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._dialect = Dialect()
        self._wire = Wire(settings)
        self.address = self._wire.address

    @cached_property
    def model(self) -> str:
        if self._settings.model:
            return self._settings.model
        if len(names := self.listed_models()) != 1:
            offered = f" ({self.address} has {', '.join(sorted(names)[:10])})" if names else ""
            raise InputError(f"no model is named; pass --model NAME, or set WORLDGEN_MODEL{offered}")
        return names[0]

    def listed_models(self) -> list[str]:
        if isinstance(names := self._wire.models(), Complaint):
            raise self._error(names)
        return names

    def complete(self, request: Request, deadline: float) -> Completion:
        """Returns an answer, which may be unfinished. A changed request is kept only once it has worked."""
        dialect, failures = self._dialect, 0
        while isinstance(outcome := self._attempt(request, dialect, deadline), Complaint):
            if time.monotonic() >= deadline:
                raise LimitError(_OUT_OF_TIME)
            if changed := dialect.adapted(request, outcome):
                dialect = changed
            elif (wait := self._wait_after(outcome, failures)) is not None:
                _pause(wait, deadline)
                failures += 1
            elif outcome.status == 500 and (changed := dialect.without_schema_form(request)):
                dialect = changed  # a 500 that lasts seldom says what it choked on
            else:
                raise self._error(outcome)
        self._adopt(dialect)
        return replace(outcome, unfinished=self._one_line(outcome.unfinished))

    def _attempt(self, request: Request, dialect: Dialect, deadline: float) -> Completion | Complaint:
        seconds, limit = max(0.001, min(_REPLY_SECONDS, deadline - time.monotonic())), dialect.limit(request)
        answer = self._wire.post({"model": self.model, **dialect.body(request)}, seconds)
        if isinstance(answer, Complaint):
            if answer.cause is Cause.CUT_OFF:
                return Completion(cut_off=True, unfinished=cut_off_at(limit), completion_tokens=limit)
            return answer
        try:
            return read_completion(answer, limit)
        except ValueError:
            shown = self._one_line(answer)
            raise InputError(f"{self.address} did not answer with a chat completion: {shown}") from None

    def _wait_after(self, complaint: Complaint, failures: int) -> float | None:
        """Returns None if waiting will not help, or has been tried enough."""
        retries = self._settings.retries
        if retries and complaint.status == 429:
            retries = max(retries, _RATE_LIMIT_RETRIES)
        if complaint.cause is not Cause.BUSY or failures >= retries:
            return None
        if complaint.wait is None:
            return float(min(FIRST_WAIT_SECONDS * 2**failures, LONGEST_WAIT_SECONDS))
        return complaint.wait if complaint.wait <= LONGEST_WAIT_SECONDS else None

    def _adopt(self, dialect: Dialect) -> None:
        """Warns of each setting that the server's ways have overridden."""
        for name in sorted(dialect.refused_sampling - self._dialect.refused_sampling):
            _logger.warning("the model server refuses the %s, so it is no longer sent", name)
        if self._dialect.limit_names and not dialect.limit_names:
            _logger.warning("the model server refuses any limit on the reply, so none is sent")
        self._dialect = dialect

    def _error(self, complaint: Complaint) -> WorldgenError:
        status, text = complaint.status, self._one_line(complaint.text)
        if status == NO_ANSWER:
            advice = "start it, or check OPENAI_BASE_URL"
            return InputError(f"cannot reach the model server at {self.address} ({text}); {advice}.")
        message = f"the model server at {self.address} answered {status}: {text}"
        match complaint.cause:
            case Cause.OVERFLOW:
                return ContextOverflow(f"the prompt is too long for the model: {text}")
            case Cause.FILTERED | Cause.BAD_REQUEST:
                return PromptRefused(f"the model server refused the prompt: {text}")
            case Cause.BAD_SET_UP if status in (401, 403) or wordings.BAD_KEY.search(text):
                return InputError(f"{message}; check OPENAI_API_KEY.")
            case Cause.BAD_SET_UP:
                advice = "check --model, and that OPENAI_BASE_URL ends as the server's API does, often in /v1"
                return InputError(f"{message}; {advice}.")
            case Cause.NO_CREDIT:
                return LimitError(message)
        return LimitError(message) if status == 429 else InputError(message)

    def _one_line(self, text: str) -> str:
        key = self._settings.api_key  # servers quote the key that they refuse
        return " ".join((text.replace(key, "[key]") if key and len(key) > 4 else text).split())[:400]


def _pause(seconds: float, deadline: float) -> None:
    if time.monotonic() + seconds >= deadline:
        raise LimitError(_OUT_OF_TIME)
    level = logging.WARNING if seconds >= 10 else logging.INFO
    _logger.log(level, "no answer from the model server; trying again in %.1f s", seconds)
    time.sleep(seconds)
