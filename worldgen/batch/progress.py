"""How far a batch is."""

import time
from dataclasses import dataclass, field
from datetime import timedelta


@dataclass
class Progress:
    """What the `progress` argument of a long function is called with. As text, it is one short line."""

    total: int | None  # None where it is not known ahead
    done: int  # those of earlier starts too
    tokens: int = 0  # since this start
    news: str = ""  # of the latest item
    failed: bool = False  # whether the latest item could not be done
    _fresh: int = field(default=0, init=False)
    _began: float = field(default_factory=time.monotonic, init=False)

    def advance(self, news: str, *, tokens: int = 0, failed: bool = False) -> "Progress":
        self.done += 1
        self._fresh += 1
        self.tokens += tokens
        self.news, self.failed = news, failed
        return self

    @property
    def seconds_left(self) -> float | None:
        if self.total is None:
            return None
        return (time.monotonic() - self._began) / max(1, self._fresh) * (self.total - self.done)

    def __str__(self) -> str:
        if (left := self.seconds_left) is None:
            return f"{self.done:,}"
        spent = f", {self.tokens:,} tokens spent" if self.tokens else ""
        return f"{self.done:,}/{self.total:,}, {timedelta(seconds=round(left))} left{spent}"
