"""Judges misses against a tolerance, and finds the tolerance that would accept them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean, median
from typing import Any, NamedTuple

from worldgen.checks.simulator.outcomes import Miss, differences
from worldgen.guest.tolerance import beyond
from worldgen.guest.values import is_number, named
from worldgen.sandboxing import ask_guest
from worldgen_sandbox import CodeFailed, Failure, Sandbox

_TOLERANCES = (0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001, 5e-4, 2e-4, 1e-4, 5e-5, 2e-5)
_NEAR = 0.1  # of a field's own size. Without this, every miss on a field of small numbers would be near
_BATCH = 25
_MOST_JUDGED = 500


class NearMiss(NamedTuple):
    tolerance: float  # the least of the round ones that accepts the misses
    sizes: dict[str, float]  # the median miss, by field


def beyond_tolerance(sandbox: Sandbox, misses: Sequence[Miss], tolerance: float) -> Iterator[Miss]:
    """The misses of a deterministic simulator that remain if the recorded state and action may be off too."""
    misses = [miss for miss in misses if differences(miss.transition.outcome, miss.got, tolerance)]
    for start in range(0, len(misses), _BATCH):
        batch = misses[start : start + _BATCH]
        cases = [(miss.transition.state, miss.transition.action) for miss in batch]
        found = ask_guest(sandbox, list[dict[str, list[Any]]], "tolerance:nearby_spans", cases, tolerance)
        if len(found) != len(batch):
            raise CodeFailed(Failure("data", "the wrong number of outcomes came back"))
        for miss, spans in zip(batch, found, strict=True):
            if "state" in miss.fields and "state" not in spans:  # it has another shape
                yield miss
            elif names := beyond(miss.transition.outcome, spans, tolerance):
                yield miss._replace(fields=names)


def near_miss(sandbox: Sandbox, misses: Sequence[Miss], is_random: bool) -> NearMiss | None:
    """None unless every miss is small."""
    gaps, magnitudes = defaultdict(list), defaultdict(list)
    for miss in misses:
        wanted, got = named(miss.transition.outcome), named(miss.got)
        for name in miss.fields:
            pair = wanted.get(name), got.get(name)
            if all(map(is_number, pair)) and float in map(type, pair):
                gaps[name].append(abs(wanted[name] - got[name]))
                magnitudes[name].append(abs(wanted[name]))
    sizes = {name: median(values) for name, values in gaps.items()}
    if not sizes or any(size > _NEAR * fmean(magnitudes[name]) for name, size in sizes.items()):
        return None
    worst = sorted(misses, key=lambda miss: miss.largest_gap, reverse=True)[:_MOST_JUDGED]
    accepted = None
    for tolerance in _TOLERANCES:
        if is_random:
            remains = any(differences(miss.transition.outcome, miss.got, tolerance) for miss in worst)
        else:
            remains = any(beyond_tolerance(sandbox, worst, tolerance))
        if remains:
            break
        accepted = NearMiss(tolerance, sizes)
    return accepted
