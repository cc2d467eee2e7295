"""The checks of a simulator, in the order in which one builds on another."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pydantic import BaseModel

from worldgen.checks.programs import Check, check_program
from worldgen.checks.report import CheckResult
from worldgen.checks.simulator.beside import compare_with_domain
from worldgen.checks.simulator.declarations import declared_parameters
from worldgen.checks.simulator.fit import fit
from worldgen.checks.simulator.luck import lucky_findings
from worldgen.checks.simulator.outcomes import is_finite, shown
from worldgen.findings import Finding
from worldgen.guest.values import fields, named
from worldgen.sandboxing import ask_guest
from worldgen.world.transitions import SimulatorTransition
from worldgen_planner import Domain, Problem
from worldgen_sandbox import CodeFailed, Sandbox

FILE = "simulator.py"

_EPISODES, _STEPS = 6, 250
_SPACES = ("observation_space", "action_space")
_NUMBER = re.compile(r"\s*[-+]?(?:\d*[.,])?\d+(?:[eE][-+]?\d+)?\s*")


class _Interface(BaseModel):
    has: list[str] = []
    observation_space: str = ""
    action_space: str = ""


def check_simulator(
    sandbox: Sandbox,
    source: str,
    *,
    transitions: Sequence[SimulatorTransition] = (),
    held_out: Sequence[SimulatorTransition] = (),
    tests: Mapping[str, str] = {},
    beside: tuple[Domain, Sequence[Problem]] | None = None,
    tolerance: float | None = None,
) -> CheckResult:
    """No finding shows any of `held_out`. `beside` is a domain of the same world, with its problems."""
    checks = _SimulatorChecks(sandbox, transitions, held_out, tolerance)
    result = check_program(sandbox, FILE, source, checks.all(source, beside), tests)
    omission = f"the random fields of {checks.unjudged:,} transitions, since only a sample gets many draws"
    return result._replace(not_checked=[omission] * bool(checks.unjudged))


class _SimulatorChecks:
    def __init__(
        self,
        sandbox: Sandbox,
        recorded: Sequence[SimulatorTransition],
        held_out: Sequence[SimulatorTransition],
        tolerance: float | None,
    ) -> None:
        self._sandbox, self._recorded, self._held_out = sandbox, recorded, held_out
        self._tolerance = tolerance
        self._interface = _Interface()
        self._own: list[SimulatorTransition] = []  # from the simulator's own random play
        self._all_finite = self._fits = True
        self.unjudged = 0

    def all(self, source: str, beside: tuple[Domain, Sequence[Problem]] | None) -> Iterator[Check]:
        yield "interface", self._check_interface
        parameters, faults = declared_parameters(source)
        if parameters or faults:
            yield "parameters", lambda: faults
        if self._recorded:
            within = f" within {self._tolerance:g}" if self._tolerance else ""
            yield f"{len(self._recorded)} recorded transitions{within}", self._check_recorded
        if self._can_play:
            yield "finite values", self._check_finite
        if self._can_play and self._all_finite:
            yield "determinism", self._check_determinism
            yield "set_state", self._check_restoring
        if self._interface.observation_space or self._interface.action_space:
            yield "spaces", self._check_spaces
        if self._held_out and self._fits:
            yield f"{len(self._held_out)} held-out transitions", self._check_held_out
        if beside:
            yield "the domain", lambda: compare_with_domain(self._sandbox, *beside, self._interface.has)

    @property
    def _can_play(self) -> bool:
        has_actions = self._interface.action_space or "legal_actions" in self._interface.has
        return bool(self._recorded or ("reset" in self._interface.has and has_actions))

    def _check_interface(self) -> Iterator[Finding]:
        self._interface = ask_guest(self._sandbox, _Interface, "probes:describe", seconds=10)
        for name in _SPACES:
            if name in self._interface.has and not getattr(self._interface, name):
                yield Finding(
                    "warning", "unknown-space", f"{name} is not one of gymnasium.spaces, so it is ignored"
                )
        if not self._can_play:
            hint = "give it reset(seed) and an action_space, or check it with --traces"
            yield Finding("warning", "not-played", "there is no state or action to play it with", hint=hint)

    def _check_recorded(self) -> Iterator[Finding]:
        try:
            result = fit(self._sandbox, self._recorded, self._tolerance)
        except CodeFailed:
            yield from _quoted_numbers(self._recorded)
            raise
        self.unjudged += result.unjudged
        findings = result.findings("recorded transitions", result.nearness(self._sandbox))
        if result.is_random and not findings:
            findings = lucky_findings(self._sandbox, self._recorded, "recorded transitions")
        self._fits = not findings
        yield from findings
        yield from _quoted_numbers([miss.transition for miss in result.misses])
        outcomes = {(item.case, repr(item.outcome)) for item in self._recorded}
        if result.is_random and len(outcomes) == len({case for case, _ in outcomes}):
            message = "it is random, though no recorded state and action has two outcomes"
            hint = "if the world is deterministic, remove the randomness; if not, record repeats"
            yield Finding("warning", "unconfirmed-randomness", message, hint=hint)

    def _check_held_out(self) -> Iterator[Finding]:
        try:
            result = fit(self._sandbox, self._held_out, self._tolerance)
            self.unjudged += result.unjudged
            if result.is_random and not result.misses and not result.misweighted:
                yield from lucky_findings(self._sandbox, self._held_out, "held-out transitions")
        except CodeFailed as error:  # its message could show a held-out state
            line = error.failure.line if error.failure.file == FILE else 0
            yield Finding("error", "held-out", "it fails on a held-out transition", line=line)
            return
        if result.misses or result.misweighted:
            what = f"{len(result.misses)} of {result.judged}" if result.misses else "the frequencies of the"
            hint = "look for a rule of the spec that the other transitions do not exercise"
            yield Finding("error", "held-out", f"it mispredicts {what} held-out transitions", hint=hint)

    def _check_finite(self) -> Iterator[Finding]:
        rows = self._play()
        for state, action, next_state, reward, done in rows:
            outcome = next_state, reward, done
            if names := [name for name, value in named(outcome).items() if not is_finite(value)]:
                self._all_finite = False
                example = {"state": shown(state), "action": shown(action), "got": shown(outcome)}
                yield Finding("error", "not-finite", f"{names[0]} is not finite", counterexample=example)
                return
        self._own = [SimulatorTransition.of(*row) for row in rows]

    def _check_determinism(self) -> Iterator[Finding]:
        for first, second in zip(self._own, self._play(), strict=False):
            if (row := (first.state, first.action, *first.outcome)) != second:
                yield Finding(
                    "error",
                    "not-deterministic",
                    "two runs with the same seed and actions differ",
                    hint="draw from a generator that reset(seed) seeds, and keep no global state",
                    counterexample={"first": shown(row), "second": shown(second)},
                )
                return

    def _check_restoring(self) -> Iterator[Finding]:
        shuffled = random.Random(0).sample(self._own, len(self._own))
        hint = "step must keep the state that it returns, and set_state must set all that step reads"
        source = "steps of its own, replayed after set_state"
        for finding in fit(self._sandbox, shuffled).findings(source)[:1]:
            yield finding._replace(code="not-restored", hint=hint)
        cases = [(item.state, item.action) for item in shuffled[:100]]
        if found := ask_guest(self._sandbox, tuple[Any, Any, str] | None, "probes:find_aliasing", cases):
            state, action, origin = found
            yield Finding(
                "error",
                "shared-state",
                f"step changes the object that {origin}, so a saved state cannot be restored",
                hint="copy the state on the way in and on the way out",
                counterexample={"state": shown(state), "action": shown(action)},
            )

    def _check_spaces(self) -> Iterator[Finding]:
        seen = [*self._recorded, *self._own]
        states = [state for item in seen for state in (item.state, item.next_state)]
        for name, values in zip(_SPACES, (states, [item.action for item in seen]), strict=True):
            if space := getattr(self._interface, name):
                spread = values[:: 1 + len(values) * len(str(values[:1])) // 10_000_000]
                arguments = name, spread, self._tolerance
                for value in ask_guest(self._sandbox, list[Any], "probes:find_outsider", *arguments):
                    yield Finding("error", "outside-space", f"{shown(value)} is not in {name}, {space:.200}")

    def _play(self) -> list[tuple[Any, Any, Any, float, bool]]:
        some = self._recorded[:: 1 + len(self._recorded) // 200]
        starts, actions = [item.state for item in some], [item.action for item in some]
        shape = list[tuple[Any, Any, Any, float, bool]]
        return list(
            ask_guest(self._sandbox, shape, "probes:wander", starts, actions, _EPISODES, _STEPS, seconds=10)
        )


def _quoted_numbers(transitions: Sequence[SimulatorTransition]) -> Iterator[Finding]:
    """A converted spreadsheet has these. But "101" may be a room's name, so it is only a likely cause."""
    for item in transitions:
        for name, value in fields(item.model_dump()):
            if isinstance(value, str) and _NUMBER.fullmatch(value):
                message = f'a recorded transition has the text "{value:.20}" for {name[1:]:.60}'
                hint = "if it is meant as a number, save it without quotes"
                yield Finding("warning", "quoted-number", message, hint=hint)
                return
