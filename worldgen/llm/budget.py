"""What may be spent on a model. The workers of a batch share one budget."""

import math
import threading
import time


class Budget:
    def __init__(
        self, calls: int | None, tokens: int | None, seconds: float | None, requests_per_minute: float | None
    ) -> None:
        self._max_calls, self._max_tokens, self._max_seconds = calls, tokens, seconds
        self._interval = 60 / (requests_per_minute or math.inf)
        self._calls = self._tokens = 0
        self._next_request = time.monotonic()
        self._deadline = time.monotonic() + (seconds or math.inf)
        self._lock = threading.Lock()

    def admit(self) -> str:
        """Counts one more call, or says which limit forbids it."""
        with self._lock:
            if self._max_calls is not None and self._calls >= self._max_calls:
                return f"the budget of {self._max_calls} model calls is spent (--max-calls)."
            if self._max_tokens is not None and self._tokens >= self._max_tokens:
                return f"the budget of {self._max_tokens} tokens is spent (--max-tokens)."
            if time.monotonic() >= self._deadline:
                return f"the time budget of {self._max_seconds:g} s is spent (--max-seconds)."
            self._calls += 1
            return ""

    def book(self) -> tuple[float, float]:
        """The seconds until the caller's turn to send a request, and until the deadline.

        They are spans and not times, because the caller's clock may be another machine's.
        """
        with self._lock:
            now = time.monotonic()
            turn = max(now, self._next_request)
            self._next_request = turn + self._interval
            return turn - now, self._deadline - now

    def charge(self, tokens: int, calls: int) -> None:
        with self._lock:
            self._tokens += tokens
            self._calls += calls
