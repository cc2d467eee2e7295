"""Runs a world's saved tests, and says how each came out."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from worldgen.checks.pddl.coverage import uncovered
from worldgen.checks.pddl.fragments import MalformedTest, read_condition, read_start
from worldgen.checks.pddl.invariants import check_at_starts, check_invariants
from worldgen.checks.pddl.logic import has_costs
from worldgen.checks.pddl.python_tests import check_python
from worldgen.checks.pddl.reachability import check_scenario
from worldgen.checks.pddl.subject import Start, Subject
from worldgen.checks.pddl.suite import SUITE_FILE, Invariant, PythonTest, Scenario, Suite, Unit
from worldgen.checks.pddl.units import UnitCase, check_unit, unit_cases
from worldgen.checks.report import BAD_TEST, Result, TestOutcome
from worldgen.findings import Finding, has_errors
from worldgen_planner import Interpreter
from worldgen_planner.model import TOTAL_COST, TRUE, Domain, Formula, Problem
from worldgen_sandbox import Sandbox


class SuiteRun:
    def __init__(
        self,
        subject: Subject,
        suite: Suite,
        problems: Sequence[Start],
        sandbox: Sandbox | None,
        seconds: float | None,
    ) -> None:
        self._subject = subject
        self._seconds = seconds
        self._results: dict[str, Result] = {}
        self.starts = list(problems)  # the scenarios' are added

        cases = self._run_units(suite.units)
        self._run_scenarios(suite.scenarios)
        self._run_invariants(suite.invariants)
        self._run_python(suite.python, sandbox)

        self.results = [self._results[test.name] for test in suite.tests]
        sound = suite.without(*(result.name for result in self.results if result.outcome == "malformed"))
        self.uncovered = list(uncovered(subject, sound, cases))

    def _run_units(self, units: Sequence[Unit]) -> list[UnitCase]:
        cases: list[UnitCase] = []
        for unit in units:
            with self._running(unit.name):
                own = unit_cases(self._subject, unit)
                self._record(unit.name, check_unit(self._subject, unit, own))
                cases += own
        return cases

    def _run_scenarios(self, scenarios: Sequence[Scenario]) -> None:
        for scenario in scenarios:
            with self._running(scenario.name):
                problem = _as_problem(self._subject.domain, scenario)
                self.starts.append(Start(f'the scenario "{scenario.name}"', problem))
                self._record(scenario.name, check_scenario(self._subject, scenario, problem, self._seconds))

    def _run_invariants(self, invariants: Sequence[Invariant]) -> None:
        formulas: dict[str, Formula] = {}
        for invariant in invariants:
            with self._running(invariant.name):
                if (formula := read_condition(self._subject.domain, invariant.always)) == TRUE:
                    raise MalformedTest("it states no condition")
                if finding := check_at_starts(self._subject, formula, self.starts):
                    self._record(invariant.name, [finding])
                else:
                    formulas[invariant.name] = formula
        for name, findings in check_invariants(self._subject, formulas, self.starts, self._seconds):
            self._record(name, findings)

    def _run_python(self, tests: Sequence[PythonTest], sandbox: Sandbox | None) -> None:
        for test in tests:
            with self._running(test.name):
                if sandbox:
                    self._record(test.name, check_python(self._subject, test, sandbox))
                else:
                    finding = Finding("warning", "not-checked", "Python tests need a sandbox")
                    self._record(test.name, [finding], "skipped")

    @contextmanager
    def _running(self, name: str) -> Iterator[None]:
        try:
            yield
        except MalformedTest as error:
            file = Path(self._subject.file).with_name(SUITE_FILE)
            self._record(name, [Finding("error", BAD_TEST, str(error), str(file))], "malformed")

    def _record(self, name: str, findings: Iterable[Finding], outcome: TestOutcome | None = None) -> None:
        named = [item._replace(message=f'test "{name}": {item.message}') for item in findings]
        outcome = outcome or ("failed" if has_errors(named) else "undecided" if named else "passed")
        self._results[name] = Result(name, outcome, named)


def _as_problem(domain: Domain, scenario: Scenario) -> Problem:
    metric = scenario.metric
    if metric and not metric.lower().lstrip().startswith(("minimize", "maximize")):
        raise MalformedTest(f"expected a metric, as in minimize (fuel-used), found {metric!r}")
    if metric and scenario.cost is None:
        raise MalformedTest("a metric needs a cost: its value after the best plan")
    if not metric and scenario.cost is not None and TOTAL_COST.name in domain.functions:
        metric = f"minimize {TOTAL_COST}"
    start = read_start(domain, scenario.objects, scenario.state, scenario.goal, metric)
    goal = read_condition(domain, scenario.goal, start)
    if not scenario.solvable and scenario.cost is not None:
        raise MalformedTest("a goal that cannot be reached has no cost")
    if not scenario.solvable and Interpreter(domain, start).holds(goal, start.init):
        raise MalformedTest("the goal that should be out of reach holds at the start")
    priced = start.minimize_cost if metric else scenario.cost is not None and has_costs(domain)
    return start._replace(goal=goal, minimize_cost=priced)
