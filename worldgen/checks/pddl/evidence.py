"""Measures how far the tests and traces pin a domain down, by how many of its mutants they catch."""

import re
from collections.abc import Iterator, Mapping, Sequence

from worldgen.checks.pddl.compare import Comparison, compare_domains
from worldgen.checks.pddl.detection import Detector
from worldgen.checks.pddl.fragments import read_condition
from worldgen.checks.pddl.invariants import violates
from worldgen.checks.pddl.mutations import Mutant, action_mutants, rule_mutants, with_action
from worldgen.checks.pddl.questions import about_cases, about_example, unvaried_facts
from worldgen.checks.pddl.subject import Start, Subject
from worldgen.checks.pddl.suite import Suite
from worldgen.checks.pddl.traces import Transition
from worldgen.checks.verdict import Evidence, Gap
from worldgen_planner import parse_domain, parse_problem
from worldgen_planner.model import (
    FALSE,
    TRUE,
    Action,
    Atom,
    Domain,
    Formula,
    Quantified,
    all_of,
)
from worldgen_planner.model import Comparison as Compared
from worldgen_sandbox import Sandbox

MOST_EXAMINED = 80  # of the mutants that no unit test or trace catches: each takes proofs and searches

_ALWAYS = re.compile(
    r"\b(any ?time|always (works|succeeds|allowed|possible|available)|(can|may) always|no (pre)?conditions?"
    r"|never refused|unconditional)",
    re.IGNORECASE,
)


def domain_evidence(
    text: str,
    *,
    spec: str = "",
    suite: Suite | None = None,
    problems: Mapping[str, str] | None = None,
    traces: Sequence[Transition] = (),
    sandbox: Sandbox | None = None,
) -> Evidence:
    """Takes what `check_domain` takes, for a domain in which that found no error."""
    subject = Subject(parse_domain(text))
    domain = subject.domain
    starts = [Start(name, parse_problem(source, domain).value) for name, source in (problems or {}).items()]
    trial = _Trial(domain, Detector(subject, suite or Suite(), starts, traces, sandbox))
    for action in domain.actions.values():
        trial.try_action(action, spec)
    trial.try_mutants(list(rule_mutants(domain)))
    if trial.unexamined:
        trial.gaps.append(Gap(f"{trial.unexamined} more changes pass the unit tests, and were not examined"))
    return Evidence(trial.caught, trial.harmless, trial.survived + trial.unexamined, trial.gaps)


class _Trial:
    """Tries mutants, and keeps the counts."""

    def __init__(self, domain: Domain, detector: Detector) -> None:
        self._domain, self._detector = domain, detector
        self._invariant = all_of(*self._proved_invariants())
        self._examined = 0
        self.caught = self.harmless = self.survived = self.unexamined = 0
        self.gaps: list[Gap] = []

    def try_action(self, action: Action, spec: str) -> None:
        """A test shows an action working if it fails when the action never works; likewise for a refusal."""
        name, mutants = action.name, action_mutants(self._domain, action)
        never, always = (
            Mutant(name, "", with_action(self._domain, action._replace(precondition=condition)))
            for condition in (FALSE, TRUE)
        )
        if not self._is_caught(never):
            self.gaps.append(Gap(f"no test shows {name} working", f"When does {name} work, and how?"))
            self.survived += len(mutants)
            return
        if not self._is_caught(always) and not self._may_always_work(always, spec):
            question = f"When is {name} refused? If never, put every fact about its arguments in `ignores`."
            self.gaps.append(Gap(f"no test shows {name} being refused", question))
        self.try_mutants(mutants)

    def try_mutants(self, mutants: Sequence[Mutant]) -> None:
        """They are all of one action, or all of rules."""
        left = [mutant for mutant in mutants if not self._detector.caught_in_one_step(mutant)]
        examined = left[: MOST_EXAMINED - self._examined]
        self._examined += len(examined)
        self.unexamined += len(left) - len(examined)
        compared = [(mutant, self._compared(mutant)) for mutant in examined]
        unlike = [(mutant, comparison) for mutant, comparison in compared if not comparison.equivalent]
        caught = self._detector.caught_by_the_rest([mutant for mutant, _ in unlike])
        survivors = [pair for pair, is_caught in zip(unlike, caught, strict=True) if not is_caught]
        self.caught += len(mutants) - len(left) + sum(caught)
        self.harmless += len(compared) - len(unlike)
        self.survived += len(survivors)
        self.gaps += self._gaps(survivors) if survivors else ()

    def _gaps(self, survivors: Sequence[tuple[Mutant, Comparison]]) -> Iterator[Gap]:
        cases = [case for case in self._detector.cases if case.step.name == survivors[0][0].name]
        questions = about_cases([mutant for mutant, _ in survivors], cases, self._invariant)
        for index, (mutant, comparison) in enumerate(survivors):
            example = next((finding.counterexample for finding in comparison.differences), None)
            question = questions.get(index) or (about_example(self._domain, example) if example else "")
            yield Gap(f"no test notices if {mutant.name} {mutant.change}", question)

    def _is_caught(self, mutant: Mutant) -> bool:
        return self._detector.caught_in_one_step(mutant) or self._detector.caught_by_the_rest([mutant])[0]

    def _may_always_work(self, always: Mutant, spec: str) -> bool:
        """The domain never refuses it, and the spec's words or the unit tests say that it should not."""
        if not self._compared(always).equivalent:
            return False
        named = re.compile(rf"\b{'.'.join(map(re.escape, re.split('[-_]', always.name)))}", re.IGNORECASE)
        if any(named.search(line) and _ALWAYS.search(line) for line in re.split(r"\n\s*[-*|\d\n]", spec)):
            return True
        cases = [case for case in self._detector.cases if case.step.name == always.name and case.allowed]
        return bool(cases) and not unvaried_facts(cases)

    def _compared(self, mutant: Mutant) -> Comparison:
        """Compares in the states that keep the invariants, and in which every number has a value."""
        terms = {
            name: Atom(name, tuple(one.name for one in over)) for name, over in self._domain.functions.items()
        }
        valued = [
            Quantified("forall", self._domain.functions[name], Compared("=", term, term))
            for name, term in terms.items()
        ]
        return compare_domains(self._domain, mutant.domain, given=all_of(self._invariant, *valued))

    def _proved_invariants(self) -> Iterator[Formula]:
        """One that rules out a state in which a test takes an action would excuse too much."""
        own = [case for case in self._detector.cases if case.allowed and not case.variation]
        for test in self._detector.suite.invariants:
            invariant = read_condition(self._domain, test.always)
            is_borne_out = own or self._detector.starts
            if is_borne_out and not any(violates(invariant, case.interpreter, case.state) for case in own):
                yield invariant
