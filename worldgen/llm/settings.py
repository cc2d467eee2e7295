"""Which model to ask, and how much may be spent on it."""

import math
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from worldgen.errors import InputError
from worldgen.llm.budget import Budget
from worldgen.settings import setting

_NOT_CONFIGURED = """no language model is configured. Set one of these up:
  OpenAI:                 export OPENAI_API_KEY=sk-...  and pass --model NAME
  any compatible server:  export OPENAI_BASE_URL=http://127.0.0.1:8080/v1  and pass --model NAME
                          (with OPENAI_API_KEY too, if the server wants a key)"""


@dataclass(frozen=True)
class ModelSettings:
    """Which model to ask, and the budgets. The address and the key default to the user's settings."""

    model: str | None = None  # None: WORLDGEN_MODEL, or else the one model that the server lists
    base_url: str | None = field(default_factory=lambda: setting("base_url"), repr=False)
    api_key: str | None = field(default_factory=lambda: setting("api_key"), repr=False)
    temperature: float = 0.2
    max_reply_tokens: int = 16_000  # a reasoning model's thoughts count too
    max_calls: int | None = None
    max_tokens: int | None = None  # of all prompts and replies together
    max_seconds: float | None = None
    requests_per_minute: float | None = None
    budget: Budget | None = field(default=None, repr=False)  # a batch's, in place of the four limits above
    retries: int = 3
    cache: Path | None = None  # a folder of replies, shared between runs
    replay: Path | None = None  # a run whose replies stand in for the server's
    seed: int | None = None  # for the server's sampling

    def __post_init__(self) -> None:
        if not self.model:
            object.__setattr__(self, "model", setting("model"))

    @property
    def limits(self) -> tuple[int | None, int | None, float | None, float | None]:
        return self.max_calls, self.max_tokens, self.max_seconds, self.requests_per_minute

    @property
    def sampling(self) -> dict[str, float]:
        return {"temperature": self.temperature} | ({} if self.seed is None else {"seed": self.seed})

    @classmethod
    def given(cls, model: "ModelSettings | str | None") -> "ModelSettings":
        """From what a caller passed as `model`. Raises as `require` does."""
        settings = model if isinstance(model, ModelSettings) else cls(model)
        settings.require()
        return settings

    def require(self) -> None:
        """Raises InputError, saying what to set, unless there is somewhere to get replies from."""
        if not 0 <= self.temperature < math.inf:
            raise InputError(f"the temperature must be 0 or more, not {self.temperature}")
        if self.replay:
            return
        if not (self.base_url or self.api_key):
            raise InputError(_NOT_CONFIGURED)
        if self.base_url and not _is_http_address(self.base_url):
            raise InputError("OPENAI_BASE_URL is not an address such as http://127.0.0.1:8080/v1")
        if self.api_key and not (self.api_key.isascii() and self.api_key.isprintable()):
            raise InputError("OPENAI_API_KEY holds a character that no key has; copy it again")
        if not (self.model or self.base_url):
            raise InputError("no model is named; pass --model NAME, or set WORLDGEN_MODEL")


def _is_http_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
