"""Holds a simulator to a list of transitions, exactly or, if it is random, by its frequencies."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from worldgen.checks.simulator import chance
from worldgen.checks.simulator.near_misses import NearMiss, beyond_tolerance, near_miss
from worldgen.checks.simulator.outcomes import Miss, StepResult, differences, draw, label, shown, size
from worldgen.findings import Finding
from worldgen.guest.values import TOLERANCE, named
from worldgen.world.transitions import SimulatorTransition
from worldgen_sandbox import Sandbox

_PROBED_CASES, _PROBES = 60, 30
_RANDOM_CASES, _DRAWS = 300, 200
_RETRIES = 5000  # for an outcome that may only be rare
_FEW_MISSES, _LONG_RETRIES = 3, 20  # among hundreds of outcomes, a few are very rare
_ENOUGH_MISSES = 10
_FIELDS_SHOWN = 4
_NEAR_HINT = (
    "if the data is noisy or rounded, try --tolerance {:g}; if not, a constant or a term is slightly off"
)


class Fit(NamedTuple):
    judged: int
    misses: Sequence[Miss]
    misweighted: Sequence[Finding] = ()
    is_random: bool = False
    unjudged: int = 0  # of a random simulator's transitions: missed by one draw, and given no more

    def nearness(self, sandbox: Sandbox) -> NearMiss | None:
        """Of a random simulator's misses, only the first have been held to many draws."""
        return near_miss(sandbox, self.misses[: _ENOUGH_MISSES if self.is_random else None], self.is_random)

    def findings(self, source: str, near: NearMiss | None = None) -> list[Finding]:
        """One for each field that differs, with its smallest example. `source` names the transitions."""
        by_field = defaultdict(list)
        for miss in self.misses:
            for name in miss.fields:
                by_field[name].append(miss)
        # Reward and done first, then the fields that are wrong most often.
        names = sorted(by_field, key=lambda name: (name.startswith("state"), -len(by_field[name])))
        findings: list[Finding] = []
        for name in names[:_FIELDS_SHOWN]:
            transition, got, _ = min(
                by_field[name], key=lambda miss: (len(miss.fields), size(miss.transition))
            )
            wanted, given = (named(outcome).get(name, outcome[0]) for outcome in (transition.outcome, got))
            count = f"{len(by_field[name])} of {self.judged} {source}"
            result = f"{'which never comes; one draw gave' if self.is_random else 'got'} {shown(given)}"
            message = f"{label(name)} differs in {count}: expected {shown(wanted)}, {result}"
            example = {**_case(transition), "expected": shown(transition.outcome), "got": shown(got)}
            if near:
                typical = f"; it is typically off by {near.sizes[name]:.2g}" if name in near.sizes else ""
                message = f"near miss: {message}{typical}"
            hint = _NEAR_HINT.format(near.tolerance) if near and not findings else ""
            findings.append(Finding("error", "wrong-prediction", message, hint=hint, counterexample=example))
        return findings or [
            item._replace(message=f"{item.message} than in the {source}") for item in self.misweighted
        ]


def fit(sandbox: Sandbox, transitions: Sequence[SimulatorTransition], tolerance: float | None = None) -> Fit:
    """`tolerance` is how far each recorded number may be off. Without one, the records are taken as exact."""
    by_case = defaultdict(list)
    for transition in transitions:
        by_case[transition.case].append(transition)
    groups = sorted(by_case.values(), key=len, reverse=True)
    firsts = [group[0] for group in groups]
    misses = [
        Miss(transition, got, fields)
        for group, (got,) in zip(groups, draw(sandbox, firsts, 1), strict=True)
        for transition in group
        if (fields := differences(transition.outcome, got, tolerance or TOLERANCE))
    ]
    suspects = [*{miss.transition.case: miss.transition for miss in misses}.values(), *firsts][:_PROBED_CASES]
    probed = draw(sandbox, suspects, _PROBES)
    if any(len(set(map(repr, drawn))) > 1 for drawn in probed):
        varying = {
            name for first, *others in probed for other in others for name in differences(first, other)
        }
        surest_first = sorted(misses, key=lambda miss: varying.issuperset(miss.fields))
        return _fit_by_chance(sandbox, groups, [miss.transition.case for miss in surest_first], tolerance)
    return Fit(len(transitions), list(beyond_tolerance(sandbox, misses, tolerance)) if tolerance else misses)


def _fit_by_chance(
    sandbox: Sandbox, groups: list[list[SimulatorTransition]], missed: list[str], tolerance: float | None
) -> Fit:
    # The commonest cases are weighed. Cases picked for a miss would bias that, so they need only be possible.
    weighed = groups[:_RANDOM_CASES]
    others = {group[0].case: group for group in groups[_RANDOM_CASES:]}
    doubtful = [others[case] for case in dict.fromkeys(missed) if case in others]
    groups = weighed + doubtful[:_RANDOM_CASES]
    drawn = draw(sandbox, [group[0] for group in groups], _DRAWS)
    misses: list[Miss] = []
    for group, outcomes in zip(groups, drawn, strict=True):
        found = _impossible(group, outcomes, tolerance)
        if found and len(misses) < _ENOUGH_MISSES:
            more = outcomes + draw(sandbox, group[:1], _RETRIES)[0]
            found = [_with_closest(miss, more) for miss in _impossible(group, more, tolerance)]
        misses += found
    if len(misses) <= _FEW_MISSES:
        misses = [miss for miss in misses if _never_comes(sandbox, miss, tolerance)]
    samples = [
        chance.Sample(_recorded(group, at, tolerance), at, group[0].state, group[0].action)
        for group, at in zip(weighed, drawn, strict=False)
    ]
    misweighted = []
    found_fields = dict(chance.misweighted(samples))
    if len(found_fields) > 1:
        found_fields.pop(chance.TOGETHER, None)  # it follows from the others
    for name, index in list(found_fields.items())[:_FIELDS_SHOWN]:
        expected, got = (
            chance.summary(side if name == chance.TOGETHER else chance.columns(side).get(name, [None]))
            for side in samples[index][:2]
        )
        example = {**_case(weighed[index][0]), "expected": expected, "got": got}
        message = f"the values of {label(name)} come with other frequencies"
        misweighted.append(Finding("error", "wrong-frequencies", message, counterexample=example))
    unjudged = sum(map(len, doubtful[_RANDOM_CASES:]))
    return Fit(sum(map(len, groups)), misses, misweighted, is_random=True, unjudged=unjudged)


def _recorded(
    group: list[SimulatorTransition], outcomes: list[StepResult], tolerance: float | None
) -> list[StepResult]:
    drawn = chance.columns(outcomes) if tolerance else {}
    return [chance.snapped(item.outcome, drawn, tolerance) for item in group]


def _impossible(
    group: list[SimulatorTransition], outcomes: list[StepResult], tolerance: float | None
) -> list[Miss]:
    drawn = chance.columns(_distinct(outcomes))
    reports = [
        (item, chance.out_of_reach(chance.snapped(item.outcome, drawn, tolerance), drawn)) for item in group
    ]
    return [Miss(transition, outcomes[0], fields) for transition, fields in reports if fields]


def _with_closest(miss: Miss, outcomes: list[StepResult]) -> Miss:
    misses = [miss._replace(got=outcome) for outcome in _distinct(outcomes)]
    return min(misses, key=lambda other: other.largest_gap)


def _distinct(outcomes: list[StepResult]) -> list[StepResult]:
    return list({repr(outcome): outcome for outcome in outcomes}.values())


def _never_comes(sandbox: Sandbox, miss: Miss, tolerance: float | None) -> bool:
    missing = set(miss.fields)
    for retry in range(1, _LONG_RETRIES + 1):
        (outcomes,) = draw(sandbox, [miss.transition], _RETRIES + retry)  # another count has another seed
        missing &= {
            name for item in _impossible([miss.transition], outcomes, tolerance) for name in item.fields
        }
        if not missing:
            return False
    return True


def _case(transition: SimulatorTransition) -> dict[str, str]:
    return {"state": shown(transition.state), "action": shown(transition.action)}
