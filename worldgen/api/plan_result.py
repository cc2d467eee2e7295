"""What `plan` returns, from our planner or another."""

from collections.abc import Mapping
from typing import NamedTuple

from worldgen.findings import Finding
from worldgen_planner import Step
from worldgen_planner.model import Number
from worldgen_planner.tuples import unpacks_first
from worldgen_planner.writer import write_number

_ENDINGS = {
    "proof": "it is proved that no plan is better",
    "time": "the time limit ended the search, so a better plan may exist",
    "interrupt": "Ctrl-C ended the search, so a better plan may exist",
    "memory": "the memory limit ended the search, so a better plan may exist",
    "overflow": "a number overflowed in the search, so a better plan may exist",
}


@unpacks_first(6)
class PlanResult(NamedTuple):
    """A plan, or the reason that there is none. As text, it is in the IPC's plan format."""

    steps: tuple[Step, ...] | None  # None when it is proved that there is no plan
    cost: Number = 0  # or the value of the metric
    reason: str = ""  # why there is no plan
    warnings: tuple[Finding, ...] = ()
    schedule: tuple[tuple[float, float], ...] = ()  # each step's start and duration, in a temporal plan
    statistics: Mapping[str, float] = {}  # sizes, and the CPU time of each phase
    has_metric: bool = False
    ended_by: str = ""  # with `improve`: "proof", "time", "interrupt", "memory" or "overflow"

    def __str__(self) -> str:
        if self.steps is None:
            return f"no plan exists: {self.reason}"
        lines = [str(step) for step in self.steps]
        for index, (start, duration) in enumerate(self.schedule):
            lines[index] = f"{start:.3f}: {lines[index]} [{duration:.3f}]"
        if self.ended_by:
            lines.append(f"; {_ENDINGS[self.ended_by]}")
        return "\n".join([*lines, f"; cost = {write_number(self.cost)}"])
