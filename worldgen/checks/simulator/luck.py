"""Finds a reward or an ending that follows a rule in the data, and comes by chance in the simulator.

Such a simulator can have every frequency right. But data that it made would seldom be so orderly. The order
is measured by Theil's uncertainty coefficient: the share of a field's entropy that a clue explains.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from worldgen.checks.simulator.outcomes import StepResult, draw
from worldgen.findings import Finding
from worldgen.guest.values import fields, is_number
from worldgen.world.transitions import SimulatorTransition
from worldgen_sandbox import Sandbox

_MOST_CASES, _MOST_FIELDS = 3000, 12
_ALL_DRAWS, _LEAST_DRAWS = 20_000, 10
_RARE_CASES, _RARE_DRAWS = 5, 3000
_BINS = 20  # for a number that takes more values than this
_ROUNDS = (200, 2000, 20_000)  # of made-up data sets; the later ones only while the data stands out
_NUMBERS_A_ROUND = 6_000_000
_UNLIKELY = 0.0002  # many clues are tried
_UNLIKELY_RULE = 0.01  # for the one rule that the next state decides the field without exception


def lucky_findings(
    sandbox: Sandbox, transitions: Sequence[SimulatorTransition], source: str
) -> list[Finding]:
    """`source` names the transitions. No finding shows any of them."""
    transitions = transitions[:_MOST_CASES]
    recorded = [item.outcome for item in transitions]
    if len({outcome[1:] for outcome in recorded}) == 1:
        return []
    pools = _pools(sandbox, transitions)
    sizes = np.array([len(pool) for pool in pools])
    outcomes = [*recorded, *(outcome for pool in pools for outcome in pool)]
    clues = dict(_clues([state for state, _, _ in outcomes]))
    findings = []
    for name, place in (("reward", 1), ("done", 2)):
        if all(outcome[place] == pool[0][place] for pool in pools for outcome in pool):
            continue
        labels = _labels([outcome[place] for outcome in outcomes])
        for about, clue in clues.items():
            is_rule = (
                about == "next_state"
                and _explained(labels[None, : len(pools)], clue[None, : len(pools)]) == 1
            )
            if _is_unlikely(labels, clue, sizes, _UNLIKELY_RULE if is_rule else _UNLIKELY):
                message = f"it leaves {name} to chance, but in the {source} it depends on {about}"
                hint = f"find the rule that decides {name}; if it really is chance, record more transitions"
                findings.append(Finding("error", "unlikely-data", message, hint=hint))
                break
    return findings


def _pools(sandbox: Sandbox, transitions: Sequence[SimulatorTransition]) -> list[list[StepResult]]:
    """Draws for each transition. The chance of a rare outcome weighs most, so those get many more."""
    pools = draw(sandbox, transitions, max(_LEAST_DRAWS, _ALL_DRAWS // len(transitions)))
    shares = [
        np.mean([outcome[1:] == item.outcome[1:] for outcome in pool])
        for item, pool in zip(transitions, pools, strict=True)
    ]
    for index in np.argsort(shares, kind="stable")[:_RARE_CASES]:
        if shares[index] < 0.1:
            (pools[index],) = draw(sandbox, [transitions[index]], _RARE_DRAWS)
    return pools


def _clues(states: Sequence[Any]) -> Iterator[tuple[str, Any]]:
    yield "next_state", np.unique([repr(state) for state in states], return_inverse=True)[1]
    rows = [dict(fields(state, "next_state")) for state in states]
    for name in list(rows[0])[:_MOST_FIELDS]:
        yield (
            name if name != "next_state" else "the size of next_state",
            _labels([row.get(name) for row in rows]),
        )


def _labels(values: Sequence[Any]) -> Any:
    """Numbers from 0 for the values' classes."""
    if not all(map(is_number, values)):
        return np.unique([repr(value) for value in values], return_inverse=True)[1]
    numbers = np.array(values, float).round(4)
    levels, labels = np.unique(numbers, return_inverse=True)
    if len(levels) <= _BINS:
        return labels
    return np.searchsorted(np.quantile(numbers, np.arange(1, _BINS) / _BINS), numbers)


def _is_unlikely(labels: Any, clue: Any, sizes: Any, level: float) -> bool:
    """Both arrays hold the recorded outcomes, and then each one's pool of draws. `sizes` are the pools'."""
    count, random = len(sizes), np.random.default_rng(0)
    (true,) = _explained(labels[None, :count], clue[None, :count])
    starts = count + np.cumsum(sizes) - sizes
    for rounds in _ROUNDS if true > 0 else ():
        picks = starts + random.integers(sizes, size=(min(rounds, _NUMBERS_A_ROUND // count), count))
        made_up = _explained(labels[picks], clue[picks])
        made_up = made_up[made_up >= 0]  # as in the recorded data, the field must vary
        chance = np.mean(made_up >= true) if len(made_up) else 0
        if chance > level + 5 / rounds:
            return False
    return bool(true > 0 and len(made_up) and chance <= level)


def _explained(labels: Any, clue: Any) -> Any:
    """The uncertainty coefficient of each row; -1 where its labels are all alike."""
    whole = _entropy(labels)
    left = _entropy(clue * (labels.max() + 1) + labels) - _entropy(clue)
    return np.where(whole > 1e-9, 1 - left / np.maximum(whole, 1e-9), -1).round(6)


def _entropy(rows: Any) -> Any:
    width = rows.shape[1]
    starts = np.flatnonzero(np.diff(np.sort(rows, axis=1), axis=1, prepend=-1))  # of the runs of equal labels
    shares = np.diff(starts, append=rows.size) / width
    return np.bincount(starts // width, -shares * np.log(shares))
