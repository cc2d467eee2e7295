"""A constant of a simulator that is to be fitted, and its place in the source."""

import math
from collections.abc import Sequence
from typing import NamedTuple

_DIGITS = 8  # of a written value: well within the checks' five, even after cancellation


class Parameter(NamedTuple):
    """The optimisers see it as a position from 0 to 1, on a log scale if its range is positive."""

    name: str
    value: float
    low: float
    high: float
    is_integer: bool
    start: int  # of the value's text in the source, in characters
    end: int

    @property
    def is_logarithmic(self) -> bool:
        return self.low > 0 and not self.is_integer

    def position_of(self, value: float) -> float:
        if self.is_logarithmic:
            return math.log(value / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)

    def value_at(self, position: float) -> float:
        if self.is_logarithmic:
            return self.written(self.low * (self.high / self.low) ** position)
        return self.written(self.low + (self.high - self.low) * position)

    def written(self, value: float) -> float:
        """The nearest value that the source can hold."""
        if self.is_integer:
            return round(min(max(value, self.low), self.high))
        return float(min(max(float(f"{value:.{_DIGITS}g}"), self.low), self.high))


def with_values(source: str, parameters: Sequence[Parameter], values: Sequence[float]) -> str:
    """Changes those numbers, and no other character. The parameters are in the source's order."""
    for parameter, value in reversed(list(zip(parameters, values, strict=True))):
        if value != parameter.value:
            source = f"{source[: parameter.start]}{value!r}{source[parameter.end :]}"
    return source
