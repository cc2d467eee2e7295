"""The wire: one HTTP exchange with a chat server, within a time limit."""

import threading
from concurrent.futures import Future
from functools import cached_property
from typing import Any

import openai

from worldgen.llm.complaints import NO_ANSWER, Complaint, complaint_in
from worldgen.llm.settings import ModelSettings

_CONNECT_SECONDS = 10


class Wire:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        url = self._api.base_url
        self.address = f"{url.scheme}://{url.netloc.decode()}{url.path.rstrip('/')}"  # with no password

    def models(self) -> list[str] | Complaint:
        try:
            return [str(model.id) for model in self._api.models.list(timeout=_CONNECT_SECONDS)]
        except (openai.APIConnectionError, openai.AuthenticationError) as error:
            return _complaint(error)
        except (openai.APIError, AttributeError, TypeError, ValueError):  # not every server lists them
            return []

    def post(self, body: dict[str, Any], seconds: float) -> str | Complaint:
        """Returns the answer's body. The SDK's timeout is for each read, so a thread bounds the whole."""
        api, answer = self._api, Future[str | Complaint]()

        def exchange() -> None:
            try:
                answer.set_result(_post(api, body, seconds))
            except Exception as error:
                answer.set_exception(error)

        threading.Thread(target=exchange, daemon=True).start()
        try:
            return answer.result(seconds)
        except TimeoutError:
            del self._api
            api.close()  # which ends the thread at its next read
            return Complaint(NO_ANSWER, f"no whole answer came in {seconds:.0f} s")

    @cached_property
    def _api(self) -> openai.OpenAI:
        return openai.OpenAI(
            base_url=self._settings.base_url or "https://api.openai.com/v1",
            api_key=self._settings.api_key or "none",  # the SDK insists on one; a local server does not
            max_retries=0,  # its retries would know nothing of the deadline or the dialect
        )


def _post(api: openai.OpenAI, body: dict[str, Any], seconds: float) -> str | Complaint:
    timeout = openai.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS))
    try:
        response = api.chat.completions.with_raw_response.create(timeout=timeout, **body)
    except (openai.APIConnectionError, openai.APIStatusError) as error:
        return _complaint(error)
    return complaint_in(response.status_code, response.headers, response.text) or response.text


def _complaint(error: openai.APIConnectionError | openai.APIStatusError) -> Complaint:
    if isinstance(error, openai.APIConnectionError):
        return Complaint(NO_ANSWER, str(error.__cause__ or error))
    status, body = error.status_code, error.response.text
    return complaint_in(status, error.response.headers, body) or Complaint(status, body)
