"""Judges a random simulator: can it give each recorded outcome, and does it give them as often?"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from worldgen.checks.simulator.outcomes import StepResult
from worldgen.guest.values import close, fields, is_number, named, replaced

TOGETHER = "the fields together"

_MOST_LEVELS = 30  # a number that takes more values than this is treated as continuous
_QUANTILES = (0.02, 0.15, 0.5, 0.85, 0.98)
_SHUFFLES = 400
_SIGMAS = 5
_POOLED_SIGMAS = 6  # many classes are tried
_LEAST_DEVIATION = 2  # of a pooled count; below it, the count is far from normal


class Sample(NamedTuple):
    """The outcomes of one state and action."""

    recorded: Sequence[StepResult]
    drawn: Sequence[StepResult]
    state: Any
    action: Any


def columns(outcomes: Sequence[StepResult]) -> dict[str, list[Any]]:
    """The values of each field; None where an outcome lacks it."""
    rows = [named(outcome) for outcome in outcomes]
    return {
        name: [row.get(name) for row in rows] for name in dict.fromkeys(key for row in rows for key in row)
    }


def out_of_reach(outcome: StepResult, drawn: dict[str, list[Any]]) -> list[str]:
    """The fields whose value was never drawn, or for a continuous one lies far from all that were."""
    return [name for name, value in named(outcome).items() if not _reaches(drawn.get(name, []), value)]


def snapped(outcome: StepResult, drawn: dict[str, list[Any]], tolerance: float | None) -> StepResult:
    """The recorded outcome, with each number that is within the tolerance of a drawn one set to that."""
    if tolerance is None:
        return outcome
    leaves = named(outcome)
    for name, value in leaves.items():
        values = drawn.get(name, [None])
        if is_number(value) and all(map(is_number, values)):
            nearest = values[int(np.abs(np.array(values, float) - value).argmin())]
            # It is doubled since the state that the draws began from may be off by as much.
            leaves[name] = nearest if close(value, nearest, 2 * tolerance) else value
    return replaced(outcome[0], leaves, "state"), leaves["reward"], leaves["done"]


def misweighted(samples: Sequence[Sample]) -> Iterator[tuple[str, int]]:
    """The fields whose values come with the wrong frequencies, each with the sample that shows it best.

    This is a permutation test on chi-squared, summed over the samples. That says little of cases seen once,
    so counts are also pooled over the samples, by what means the same in each. In each array below, row 0
    is for the true split into recorded and drawn, and the rest are for shuffles.
    """
    random = np.random.default_rng(0)
    scores: dict[str, dict[int, Any]] = defaultdict(dict)
    surplus: dict[str, Any] = defaultdict(float)  # by quantile
    excess: dict[str, dict[object, Any]] = defaultdict(lambda: defaultdict(float))  # by value, and by change
    for index, (recorded, drawn, state, action) in enumerate(samples):
        before = dict(fields(state, "state"))
        for name, values, labels in _random_fields([*recorded, *drawn]):
            pooled = np.bincount(labels, minlength=len(_QUANTILES) + 1)
            seen = np.bincount(labels[: len(recorded)], minlength=len(pooled))
            shuffled = random.multivariate_hypergeometric(pooled, len(recorded), size=_SHUFFLES)
            expected = pooled * len(recorded) / len(values)
            counts = np.vstack([seen, shuffled]) - expected
            residuals = counts / np.sqrt(expected + 1e-9)
            # The logarithm keeps one rare outcome from deciding alone.
            scores[name][index] = np.log1p((residuals**2).sum(axis=1)) * np.sqrt(len(recorded))
            if name == TOGETHER:
                continue
            if _is_continuous(values):
                surplus[name] += residuals
                continue
            for label, value in dict(zip(labels, values, strict=True)).items():
                excess[name][repr(value)] += counts[:, label]
                if is_number(value) and is_number(before.get(name)):
                    excess[name][repr(action), round(value - before[name], 4)] += counts[:, label]
    for name, by_sample in scores.items():
        pooled_surplus = np.linalg.norm(surplus[name], axis=1) if name in surplus else np.zeros(2)
        if (
            _stands_out(np.sum(list(by_sample.values()), axis=0))
            or _stands_out(pooled_surplus)
            or any(
                abs(rows[0]) > _POOLED_SIGMAS * max(_LEAST_DEVIATION, rows[1:].std())
                for rows in excess[name].values()
            )
        ):
            yield name, max(by_sample, key=lambda index: by_sample[index][0] - by_sample[index][1:].mean())


def summary(values: Sequence[Any]) -> str:
    if _is_continuous(values):
        return f"mean {np.mean(values):.4g}, deviation {np.std(values):.4g}, in {len(values)}"
    texts, counts = np.unique([f"{value!r:.30}" for value in values], return_counts=True)
    shares = [f"{texts[at]}: {counts[at] / len(values):.0%}" for at in np.argsort(-counts, kind="stable")[:6]]
    return f"{', '.join(shares)}, in {len(values)}"


def _random_fields(outcomes: Sequence[StepResult]) -> list[tuple[str, Sequence[Any], Any]]:
    """The name, values and labels of each field that varies, and then of all those together."""
    labelled = [(name, values, _labels(values)) for name, values in columns(outcomes).items()]
    varying: list[tuple[str, Sequence[Any], Any]] = [item for item in labelled if np.ptp(item[2])]
    if len(varying) > 1:
        _, joint = np.unique([labels for _, _, labels in varying], axis=1, return_inverse=True)
        if joint.max() < len(outcomes) / 4:  # else hardly any outcome repeats, and counts say nothing
            varying.append((TOGETHER, outcomes, joint.ravel()))
    return varying


def _stands_out(scores: Any) -> bool:
    true, shuffles = scores[0], scores[1:]
    return bool(true > max(shuffles.max(), shuffles.mean() + _SIGMAS * shuffles.std()) + 1e-6)


def _reaches(values: Sequence[Any], value: Any) -> bool:
    if value in values:
        return True
    if is_number(value) and _is_continuous(values):
        margin = (max(values) - min(values)) / 2
        return bool(min(values) - margin <= value <= max(values) + margin)
    return any(close(value, other) for other in values)


def _is_continuous(values: Sequence[Any]) -> bool:
    return all(map(is_number, values)) and len(set(values)) > _MOST_LEVELS


def _labels(values: Sequence[Any]) -> Any:
    """Numbers from 0 for the values' classes. Values that count as equal share one."""
    if _is_continuous(values):
        return np.searchsorted(np.quantile(values, _QUANTILES), values)
    kinds: list[Any] = []
    label_of = {}
    for text, value in {repr(value): value for value in values}.items():
        label_of[text] = next((at for at, kind in enumerate(kinds) if close(kind, value)), len(kinds))
        kinds += [value] * (label_of[text] == len(kinds))
    return np.array([label_of[repr(value)] for value in values])
