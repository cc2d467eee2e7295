"""Runs the tests and traces that a domain passes on its mutants, to see which of those they catch."""

from collections.abc import Sequence
from copy import copy

from worldgen.checks.pddl.mutations import Mutant
from worldgen.checks.pddl.python_tests import python_catches
from worldgen.checks.pddl.replay import check_traces
from worldgen.checks.pddl.subject import Start, Subject
from worldgen.checks.pddl.suite import Suite
from worldgen.checks.pddl.testing import SuiteRun
from worldgen.checks.pddl.traces import Transition
from worldgen.checks.pddl.units import check_unit, unit_cases
from worldgen_planner import Interpreter, write_domain
from worldgen_planner.model import Domain
from worldgen_sandbox import Sandbox

TRANSITIONS_AN_ACTION = 500


class Detector:
    """Only a test that passes can catch a mutant. `suite` holds those, and `cases` the units' states."""

    def __init__(
        self,
        subject: Subject,
        suite: Suite,
        problems: Sequence[Start],
        traces: Sequence[Transition],
        sandbox: Sandbox | None,
    ) -> None:
        self._subject, self._problems, self._sandbox = subject, problems, sandbox
        run = SuiteRun(subject, suite, problems, sandbox, None)
        self.starts = run.starts
        self.suite = suite.without(*(result.name for result in run.results if result.outcome != "passed"))
        self._units = [(unit, unit_cases(subject, unit)) for unit in self.suite.units]
        self.cases = [case for _, cases in self._units for case in cases]
        self._traces: dict[str, list[Transition]] = {}
        for transition in traces:
            self._traces.setdefault(transition.action.name, []).append(transition)

    def caught_in_one_step(self, mutant: Mutant) -> bool:
        """Returns whether a unit test or a trace fails. That takes no search, so it is tried first."""
        actions = [mutant.name] if mutant.name in mutant.domain.actions else mutant.domain.actions
        for unit, cases in self._units:
            if cases[0].step.name in actions:
                interpreter = Interpreter(mutant.domain, cases[0].interpreter.problem)
                if any(
                    check_unit(self._subject, unit, [one._replace(interpreter=interpreter) for one in cases])
                ):
                    return True
        seen = (self._traces.get(name, [])[:TRANSITIONS_AN_ACTION] for name in actions)
        return any(any(check_traces(mutant.domain, transitions)) for transitions in seen)

    def caught_by_the_rest(self, mutants: Sequence[Mutant]) -> list[bool]:
        """Returns for each mutant whether a scenario, an invariant or a Python test fails."""
        caught = [self._fails_search(mutant.domain) for mutant in mutants]
        for test in self.suite.python:
            if self._sandbox and (left := [at for at, is_caught in enumerate(caught) if not is_caught]):
                texts = [write_domain(mutants[at].domain) for at in left]
                for at, fails in zip(left, python_catches(test, texts, self._sandbox), strict=True):
                    caught[at] = fails
        return caught

    def _fails_search(self, domain: Domain) -> bool:
        subject = copy(self._subject)
        subject.domain = domain
        scenarios = Suite(scenarios=self.suite.scenarios), self._problems
        invariants = Suite(invariants=self.suite.invariants), self.starts
        return any(
            result.outcome == "failed"
            for suite, starts in (scenarios, invariants)
            if suite.tests
            for result in SuiteRun(subject, suite, starts, None, None).results
        )
