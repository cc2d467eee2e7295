"""Draws what an agent did against the one or two dimensions of the state that explain it, if any do."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations, islice
from typing import Any, NamedTuple

from worldgen.guest.values import fields, is_number
from worldgen.runs import Run
from worldgen.runs.events import Episode

_MOST_DECISIONS = 3000
_MOST_FIELDS = 8
_MOST_SUMMED = 4
_MOST_BINS, _MOST_ACTIONS, _BINS = 32, 12, 12
_LEAST_EXPLAINED = 0.8
_WORTH_AN_AXIS = 0.02


class Axis(NamedTuple):
    name: str
    labels: list[str]  # of its bins, in order
    bins: list[int]  # of each decision


class PolicyCell(NamedTuple):
    column: int
    row: int
    action: int  # the commonest there, by its place in the legend
    times: int  # that it was taken, of the total
    total: int


class PolicyMap(NamedTuple):
    across: Axis
    up: Axis  # with one unnamed bin, where one dimension is enough
    actions: list[str]
    cells: list[PolicyCell]
    explained: float  # the share of decisions that are the usual one in their cell, and not alone there


def policy_map(run: Run) -> PolicyMap | None:
    if "method" not in run.started.settings:
        return None
    steps = (pair for episode in run.events(Episode) for pair in enumerate(episode.steps, 1))
    numbered = list(islice((pair for pair in steps if not pair[1].refused), _MOST_DECISIONS))
    taken = [step for _, step in numbered]
    # After a refusal, the state is on the observation's last line.
    states = [dict(fields(json.loads(step.observation.rpartition("\n")[2]), "state")) for step in taken]
    actions = _axis("action", [_action(step.command) for step in taken], _MOST_ACTIONS, 7)
    if not actions:
        return None
    names = [name for name in states[0] if all(name in state for state in states)][:_MOST_FIELDS]
    singles = [axis for name in names if (axis := _axis(name, [state[name] for state in states]))]
    flat = Axis("", [""], [0] * len(taken))
    # Amounts in one unit often matter by their total, as stock on hand and on order do.
    counts = [axis.name for axis in singles if all(type(state[axis.name]) is int for state in states)]
    groups = [group for size in range(2, _MOST_SUMMED + 1) for group in combinations(counts[:5], size)]
    totals = [
        _axis(" + ".join(group), [sum(map(state.__getitem__, group)) for state in states]) for group in groups
    ]
    sums = [axis for axis in totals if axis]
    singles += filter(
        None, [_axis("step", [number for number, _ in numbered])]
    )  # the end changes what is best
    pairs = [*combinations(singles, 2), *((total, single) for total in sums for single in singles)]
    maps = [_drawn(*axes, actions) for axes in [*((axis, flat) for axis in singles + sums), *pairs]]

    def merit(drawn: PolicyMap) -> float:
        return drawn.explained - _WORTH_AN_AXIS * (bool(drawn.up.name) + (" + " in drawn.across.name))

    best = max(maps, key=merit, default=None)
    commonest = max(Counter(actions.bins).values()) / len(taken)
    return best if best and best.explained >= max(_LEAST_EXPLAINED, (1 + commonest) / 2) else None


def _action(command: str) -> Any:
    leaves = [leaf for _, leaf in fields(json.loads(command))]
    return leaves[0] if len(leaves) == 1 else command


def _axis(name: str, values: Sequence[Any], most: int = _MOST_BINS, count: int = _BINS) -> Axis | None:
    """Has a bin for each value if they are few, or else ranges. Returns None if neither tells anything."""
    are_numbers = all(map(is_number, values))
    distinct: list[Any] = sorted(set(values) if are_numbers else set(map(str, values)))
    if 1 < len(distinct) <= most:
        place = {value: at for at, value in enumerate(distinct)}
        labels = [f"{value:g}" if are_numbers else value for value in distinct]
        return Axis(name, labels, [place[value if are_numbers else str(value)] for value in values])
    if len(distinct) < 2 or not are_numbers:
        return None
    low, width = distinct[0], (distinct[-1] - distinct[0]) / count
    labels = [f"≈{low + (at + 0.5) * width:.3g}" for at in range(count)]
    return Axis(name, labels, [min(count - 1, int((value - low) / width)) for value in values])


def _drawn(across: Axis, up: Axis, actions: Axis) -> PolicyMap:
    seen: dict[tuple[int, int], Counter[int]] = defaultdict(Counter)
    for (column, row, action), count in Counter(zip(across.bins, up.bins, actions.bins, strict=True)).items():
        seen[column, row][action] = count
    cells = [PolicyCell(*place, *counts.most_common(1)[0], counts.total()) for place, counts in seen.items()]
    foretold = sum(cell.times for cell in cells if cell.times > 1)  # a lone decision would explain itself
    return PolicyMap(across, up, actions.labels, cells, foretold / len(actions.bins))
