"""A world as a Python simulator, held to recorded transitions and to pytest tests."""

import logging
from collections.abc import Sequence
from statistics import fmean
from typing import Final

from worldgen.checks.report import CheckResult
from worldgen.checks.simulator import FILE, check_simulator, measure_accuracy, simulator_evidence
from worldgen.checks.simulator.outcomes import shown
from worldgen.checks.verdict import Evidence
from worldgen.findings import printable
from worldgen.fitting import fit_parameters
from worldgen.generate.kind import Tests
from worldgen.generate.kinds.program import ProgramKind
from worldgen.guest.values import TOLERANCE
from worldgen.llm.prompts import fenced
from worldgen.runs.events import ParameterFit
from worldgen.sandboxing import ask_guest, load_program
from worldgen.world import World
from worldgen.world.transitions import (
    TRANSITIONS_FILE,
    SimulatorTransition,
    split_transitions,
    write_transitions,
)
from worldgen_sandbox import CodeFailed, Sandbox

_EXAMPLES = 12
_EXAMPLE_CHARACTERS = 5000
_LOOSE, _TIE_BREAK = (0.003, 0.03), 1e-6

_logger = logging.getLogger(__name__)


class SimulatorKind(ProgramKind):
    name: Final = "simulator"

    def __init__(
        self,
        sandbox: Sandbox,
        transitions: Sequence[SimulatorTransition] = (),
        tolerance: float | None = None,
    ) -> None:
        self._sandbox, self._transitions, self._tolerance = sandbox, transitions, tolerance
        self._shown, self._held_out = split_transitions(transitions)
        self._merits: dict[str, float] = {}

    @property
    def examples(self) -> str:
        """A few transitions for the prompts, with as many kinds of ending, reward and action as fit."""
        chosen: dict[object, SimulatorTransition] = {}
        for feature in (
            lambda item: ("done", item.done),
            lambda item: ("reward", round(item.reward)),
            lambda item: ("action", item.action if isinstance(item.action, int | str) else None),
            lambda item: item.case,
        ):
            for key, item in list({feature(item): item for item in self._shown}.items())[: _EXAMPLES // 2]:
                chosen.setdefault(key, item)
        lines = list(dict.fromkeys(shown(item.model_dump(), _EXAMPLE_CHARACTERS) for item in chosen.values()))
        return "\n".join(lines[: min(_EXAMPLES, _EXAMPLE_CHARACTERS // len(lines[0]) + 1)]) if lines else ""

    def fitted(self, draft: str) -> tuple[str, ParameterFit | None]:
        try:
            return fit_parameters(self._sandbox, draft, self._shown, self._held_out)
        except CodeFailed as error:
            _logger.warning("the draft's parameters could not be fitted: %s", printable(str(error)))
            return draft, None

    def interface(self, draft: str) -> str:
        """The forms of state and action, for a spec that leaves them to the developer."""
        try:
            load_program(self._sandbox, {FILE: draft})
            forms = ask_guest(self._sandbox, dict[str, str], "probes:forms")
        except CodeFailed:
            return ""
        return fenced("\n".join(f"{name}: {text:.1500}" for name, text in forms.items())) if forms else ""

    def check(self, draft: str, tests: Tests) -> CheckResult:
        return check_simulator(
            self._sandbox,
            draft,
            transitions=self._shown,
            held_out=self._held_out,
            tests=tests,
            tolerance=self._tolerance,
        )

    def evidence(self, draft: str, tests: Tests) -> Evidence:
        return simulator_evidence(
            self._sandbox,
            draft,
            transitions=self._shown,
            held_out=self._held_out,
            tests=tests,
            tolerance=self._tolerance,
        )

    def merit(self, draft: str) -> float:
        """Its accuracy on the shown transitions. The held-out ones do not rank drafts that fail."""
        if draft not in self._merits:
            try:
                load_program(self._sandbox, {FILE: draft})
                ask_guest(self._sandbox, dict, "probes:describe", seconds=10)
                self._merits[draft] = self._accuracy() if self._shown else 0
            except CodeFailed:
                self._merits[draft] = -1
        return self._merits[draft]

    def _accuracy(self) -> float:
        """Noisy data is never met exactly, so how nearly it is met breaks ties."""
        strict, *loose = (
            measure_accuracy(self._sandbox, self._shown, within).mean
            for within in (self._tolerance or TOLERANCE, *_LOOSE)
        )
        return strict + _TIE_BREAK * fmean(loose)

    def save_tests(self, world: World, tests: Tests) -> None:
        super().save_tests(world, tests)
        if self._transitions:
            write_transitions(world.folder / TRANSITIONS_FILE, self._transitions)
        if self._tolerance:
            world.save_tolerance(self._tolerance)
