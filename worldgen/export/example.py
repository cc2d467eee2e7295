"""What a view makes of a run, before a format decides how to write it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias


class Exchange(NamedTuple):
    user: str
    reply: str  # as the prompts of later turns show it
    label: str | None  # the reply to learn; None for one that must carry no loss


@dataclass(frozen=True)
class Example:
    task: str  # the examples of one task are all for training, or all for validation
    system: str
    turns: Sequence[Exchange]  # the last has a label
    models: frozenset[str] = frozenset()  # that wrote some of its text
    rejected: str | None = None  # a reply that is proved worse than the last label


class LeftOut(NamedTuple):
    what: str  # in the plural, with the reason: "episodes that were lost"


Exported: TypeAlias = Example | LeftOut
