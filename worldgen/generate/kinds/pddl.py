"""A world as a PDDL domain, tested by unit tests, invariants, scenarios and pytest files."""

import logging
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any, Final

from pydantic import ValidationError

from worldgen.checks.pddl import check_domain, mend, read_traces
from worldgen.checks.pddl.evidence import domain_evidence
from worldgen.checks.pddl.logic import has_costs
from worldgen.checks.pddl.spec_limits import MISSING_NUMBERS
from worldgen.checks.pddl.suite import Suite, Test, load_suite, save_suite
from worldgen.checks.pddl.traces import TRACES_FILE
from worldgen.checks.report import CheckResult
from worldgen.checks.verdict import Evidence
from worldgen.errors import InputError
from worldgen.files import read_text, write_whole
from worldgen.findings import Finding
from worldgen.generate.kind import Tests
from worldgen.generate.kinds.pddl_layout import merged
from worldgen.llm import UnusableReply, json_in
from worldgen.llm.prompts import fenced
from worldgen.sandboxing import start_sandbox
from worldgen.world import World
from worldgen_planner import PddlError, parse_domain, write_domain
from worldgen_planner.model import TOTAL_COST, Action
from worldgen_sandbox import Sandbox

_logger = logging.getLogger(__name__)
_NO_NUMBERS = "; no numbers:"


class PddlKind:
    """Close it after use: it opens a sandbox if the tester writes Python."""

    name: Final = "pddl"
    language = "pddl"

    def __init__(self, spec: str, traces: Path | None = None, backend: str | None = None) -> None:
        self._spec = spec
        self._traces = read_traces(traces) if traces else []
        self._traces_text = read_text(traces) if traces else ""
        self._backend = backend
        self._opened = ExitStack()

    def close(self) -> None:
        self._opened.close()

    def mend(self, draft: str) -> str:
        return mend(draft)[0].strip() + "\n"

    def fitted(self, draft: str) -> tuple[str, None]:
        return draft, None

    def interface(self, draft: str) -> str:
        domain = parse_domain(draft).value
        signatures = {name: Action(name, action.parameters) for name, action in domain.actions.items()}
        lines = write_domain(domain._replace(actions=signatures, axioms=())).splitlines()
        behaviour = ("(:requirements", ":precondition", ":effect")
        text = " ".join(" ".join(line.split()) for line in lines if not line.strip().startswith(behaviour))
        text = text.replace(" (:", "\n(:").replace(" :parameters", "").replace("(:action", "action")
        if not has_costs(domain) and TOTAL_COST.name not in domain.functions:
            text = text.replace(f" {TOTAL_COST} - number", "")  # the writer takes idle functions for costs
        derived = sorted({axiom.name for axiom in domain.axioms})
        note = f"\nDerived, so never listed in a state or an effect: {', '.join(derived)}" if derived else ""
        return fenced(text.partition("\n")[2]) + note

    def read_tests(self, reply: str) -> tuple[Tests, list[str]]:
        """Each test is read by itself, so that one slip does not lose the rest."""
        try:
            offered = json_in(reply)
        except UnusableReply as error:
            return {}, [str(error)]
        if not (isinstance(offered, dict) and offered.keys() & Suite.model_fields.keys()):
            return {}, [f"its JSON is not one whole object with the lists {', '.join(Suite.model_fields)}"]
        tests: dict[str, Any] = {}
        rejected = []
        for group in Suite.model_fields:
            items = offered.get(group) or []
            for number, item in enumerate(items if isinstance(items, list) else [items], 1):
                try:
                    (test,) = Suite.model_validate({group: [item]}).tests
                except ValidationError as error:
                    first = error.errors()[0]
                    rejected.append(f"{group}, test {number}: {first['loc'][-1]}: {first['msg']}")
                    continue
                name = f"{test.name}_{len(tests)}" if test.name in tests else test.name
                tests[name] = _as_data(group, test)
        return tests, rejected

    def check(self, draft: str, tests: Tests) -> CheckResult:
        suite = _suite(tests)
        sandbox = self._sandbox if suite.python else None
        result = check_domain(draft, spec=self._spec, suite=suite, traces=self._traces, sandbox=sandbox)
        return result._replace(findings=[_for_developer(finding, draft) for finding in result.findings])

    def evidence(self, draft: str, tests: Tests) -> Evidence:
        suite = _suite(tests)
        sandbox = self._sandbox if suite.python else None
        return domain_evidence(draft, spec=self._spec, suite=suite, traces=self._traces, sandbox=sandbox)

    def with_comments(self, before: str, draft: str) -> str:
        return merged(before, draft)

    def merit(self, draft: str) -> float:
        """A domain that loads beats one that does not, however few errors the reader got to report."""
        try:
            parse_domain(draft)
        except PddlError:
            return 0
        return 1

    def load_tests(self, world: World) -> Tests:
        return {
            test.name: _as_data(group, test) for group, tests in load_suite(world.folder) for test in tests
        }

    def save_tests(self, world: World, tests: Tests) -> None:
        if tests:
            save_suite(world.folder, _suite(tests))
        if self._traces_text:
            write_whole(world.folder / TRACES_FILE, self._traces_text)

    @cached_property
    def _sandbox(self) -> Sandbox | None:
        try:
            return self._opened.enter_context(start_sandbox(self._backend))
        except InputError as error:
            _logger.warning("skipping the Python tests: %s", error)
            return None


def _for_developer(finding: Finding, draft: str) -> Finding:
    """A draft without the spec's numbers goes back. Prose can mislead, so the developer may stand by it."""
    if finding.code != MISSING_NUMBERS or _NO_NUMBERS in draft.lower():
        return finding
    way_out = f'only if the spec means no rule by it, add the comment "{_NO_NUMBERS} REASON" to the domain'
    return finding._replace(severity="error", hint=f"{finding.hint}; {way_out}")


def _as_data(group: str, test: Test) -> dict[str, Any]:
    return {group: test.model_dump(exclude_defaults=True, exclude={"name"})}


def _suite(tests: Tests) -> Suite:
    groups: dict[str, list[Any]] = {}
    for name, test in tests.items():
        for group, fields in test.items():
            groups.setdefault(group, []).append({"name": name, **fields})
    return Suite.model_validate(groups)
