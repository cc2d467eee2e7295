"""Decides whether two domains behave alike, in every well-typed state of any number of objects.

Z3 proves each action alike or proposes a state, and a state counts only if the interpreter confirms it.
States in which a calculation overflows are left out, or `(<= (+ a b) c)` would differ from `(<= a (- c b))`.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import inf
from typing import Any, NamedTuple, TypeAlias

from worldgen.checks.pddl.amounts import Term
from worldgen.checks.pddl.examples import Counterexample, find_example
from worldgen.checks.pddl.fragments import write_changes
from worldgen.checks.pddl.logic import SymbolicState, has_costs
from worldgen.checks.pddl.universe import Universe
from worldgen.findings import Finding
from worldgen_planner import why_refused
from worldgen_planner.model import (
    TOTAL_COST,
    TRUE,
    Action,
    Atom,
    Domain,
    Formula,
    Metric,
    Problem,
    Step,
    bind,
    conjuncts,
    substitute,
)
from worldgen_planner.numeric import with_totals
from worldgen_planner.writer import write_number

PROOF_WORK = 150_000_000  # for a whole comparison

_Observe: TypeAlias = Callable[[Domain, Counterexample], str]


class Comparison(NamedTuple):
    """Whether two domains behave alike. Each difference has a state and an action that show it."""

    equivalent: bool | None  # None if no difference was found but some part is undecided
    differences: Sequence[Finding]
    undecided: Sequence[Finding]


class _Claim(NamedTuple):
    """Can the claim hold of the terms? An example of it is one in which `observe` tells the domains apart."""

    code: str
    claim: Term
    terms: Sequence[Term]
    observe: _Observe


def compare_domains(
    first: Domain, second: Domain, *, seconds: float | None = None, given: Formula = TRUE
) -> Comparison:
    """At most one difference is given for each action and derived predicate.

    `seconds` limits the whole comparison, in place of a count of its work. Only the states in which
    `given` holds, as the first domain reads it, are compared.
    """
    if TOTAL_COST.name in (*first.functions, *second.functions):
        first, second = _with_cost_as_number(first), _with_cost_as_number(second)
    work, deadline = (PROOF_WORK, inf) if seconds is None else (inf, time.monotonic() + seconds)
    pair = _Pair(first, second, work, given)
    derived = {axiom.name for axiom in first.axioms} & {axiom.name for axiom in second.axioms}
    parts = [
        *((name, pair.action_difference) for name in {**first.actions, **second.actions}),
        *((name, pair.rule_difference) for name in sorted(derived)),
    ]
    outcomes = (find(name, deadline) for name, find in parts)
    found = [finding for finding in outcomes if finding]
    differences = [finding for finding in found if finding.severity == "error"]
    undecided = [finding for finding in found if finding.severity == "warning"]
    return Comparison(False if differences else None if undecided else True, differences, undecided)


class _Pair:
    def __init__(self, first: Domain, second: Domain, work: float, given: Formula) -> None:
        self.domains, self._given = (first, second), given
        self.universe = Universe(first, second, overflow=False, work=work)
        self.a, self.b = SymbolicState(self.universe, first, "a"), SymbolicState(self.universe, second, "b")
        self._share_derived_predicates()
        self._same_vocabulary = _vocabulary(first) == _vocabulary(second)

    def action_difference(self, name: str, deadline: float) -> Finding | None:
        ours, theirs = (domain.actions.get(name) for domain in self.domains)
        if ours and theirs and len(ours.parameters) == len(theirs.parameters):
            if self._same_vocabulary and _unordered(ours) == _unordered(theirs):
                return None
            return self._ask("action", name, self._questions(ours, theirs), deadline)

        situation, action = (self.a, ours) if ours else (self.b, self.b.domain.actions[name])
        if ours and theirs:
            code = "different-parameters"
            message = f"{name} has {len(ours.parameters)} parameters in A and {len(theirs.parameters)} in B"
        else:
            code, message = "extra-action", f"only {'A' if ours else 'B'} has the action {name}"
        self.universe.begin()
        args = [self.universe.unknown() for _ in action.parameters]
        question = _Claim(code, situation.allows(action, args), args, partial(_permission, name))
        shown = self._ask("action", name, iter([question]), deadline)
        return Finding("error", code, message, counterexample=shown.counterexample if shown else None)

    def rule_difference(self, name: str, deadline: float) -> Finding | None:
        """Goals can use derived predicates, so they matter even where no action does."""
        arity, other_arity = (len(domain.predicates[name]) for domain in self.domains)
        if arity != other_arity:
            return Finding(
                "error", "different-rule", f"{name} has {arity} arguments in A and {other_arity} in B"
            )
        self.universe.begin()
        args = [self.universe.unknown() for _ in range(arity)]
        differs = self.a.atom(name, args) != self.b.atom(name, args)
        question = _Claim("different-rule", differs, args, partial(_truth, name))
        return self._ask("fact", name, iter([question]), deadline)

    def _questions(self, ours: Action, theirs: Action) -> Iterator[_Claim]:
        universe, name = self.universe, ours.name
        universe.begin()
        args = [universe.unknown() for _ in ours.parameters]
        allowed = self.a.allows(ours, args), self.b.allows(theirs, args)
        yield _Claim("different-precondition", allowed[0] != allowed[1], args, partial(_permission, name))

        costs = self.a.cost(ours, args), self.b.cost(theirs, args)
        differs = universe.all_of([costs[0].defined, costs[1].defined, costs[0].differs_from(costs[1])])
        yield _Claim("different-cost", universe.all_of([*allowed, differs]), args, partial(_cost, name))

        after = self.a.after(ours, args), self.b.after(theirs, args)
        changed = {(effect.atom.name, len(effect.atom.args)) for effect in (*ours.effects, *theirs.effects)}
        for predicate, arity in sorted(changed):
            terms = [universe.unknown() for _ in range(arity)]
            differs = after[0].fact(predicate, terms) != after[1].fact(predicate, terms)
            claim = universe.all_of([*allowed, differs])
            yield _Claim("different-effect", claim, args, partial(_changes, name))
        updated = {
            (update.target.name, len(update.target.args)) for update in (*ours.updates, *theirs.updates)
        }
        for function, arity in sorted(updated):
            terms = [universe.unknown() for _ in range(arity)]
            differs = after[0].number(function, terms).differs_from(after[1].number(function, terms))
            yield _Claim(
                "different-effect", universe.all_of([*allowed, differs]), args, partial(_changes, name)
            )

    def _ask(self, label: str, name: str, questions: Iterator[_Claim], deadline: float) -> Finding | None:
        undecided = by_undefined_effect = None
        for code, claim, terms, observe in questions:
            if self.universe.is_out_of_work or time.monotonic() > deadline:
                limit = "limit of work" if self.universe.is_out_of_work else "time limit"
                undecided = Finding("warning", "undecided", f"{name}: the {limit} ran out")
                break

            def tells_apart(example: Counterexample, observe: _Observe = observe) -> bool:
                interpreter = example.start(self.domains[0])
                is_given = interpreter.holds(self._given, interpreter.problem.init)
                return is_given and observe(self.domains[0], example) != observe(self.domains[1], example)

            if self._given != TRUE:
                claim = self.universe.all_of([claim, self.a.holds(self._given, {})])
            example = find_example([self.a, self.b], claim, terms, tells_apart, deadline)
            if isinstance(example, Counterexample):
                subject = Atom(name, example.chosen)
                in_a, in_b = (observe(domain, example) for domain in self.domains)
                shown = {**example.shown(), label: str(subject)}
                message = f"{subject} {in_a} in A, but {in_b} in B"
                cause = self._undefined_effect(subject, example) if label == "action" else ""
                finding = Finding("error", code, message + cause, counterexample=shown)
                if not cause:
                    return finding
                # An assign in place of an increase differs there too, but its effect says far more.
                by_undefined_effect = by_undefined_effect or finding
            elif example == "unknown":
                message = (
                    f"{name}: found neither a proof that it is alike nor a state that shows a difference"
                )
                undecided = Finding("warning", "undecided", message)
        return by_undefined_effect or undecided

    def _undefined_effect(self, step: Step, example: Counterexample) -> str:
        """Explains a refusal that the preconditions do not."""
        for side, domain in zip("AB", self.domains, strict=True):
            action, interpreter = domain.actions.get(step.name), example.start(domain)
            if action and len(action.parameters) == len(step.args):
                state = interpreter.problem.init
                is_met = interpreter.holds(interpreter.precondition(step), state)
                if is_met and (cause := interpreter.why_undefined(step, state)):
                    return f"; in {side}, {cause}"
        return ""

    def _share_derived_predicates(self) -> None:
        """Rules that derive the same from the same facts have the same least fixed point."""
        a, b = self.a, self.b
        arities = [{(name, len(side.domain.predicates[name])) for name in side.roles} for side in (a, b)]
        shared = dict(sorted(arities[0] & arities[1]))
        while shared:
            a.roles |= dict.fromkeys(shared, "both")
            b.roles |= dict.fromkeys(shared, "both")
            unlike = next(
                (name for name, arity in shared.items() if not self._rules_agree(name, arity)), None
            )
            if unlike is None:
                return
            a.roles[unlike], b.roles[unlike] = "a", "b"
            del shared[unlike]

    def _rules_agree(self, name: str, arity: int) -> bool:
        args = [self.universe.unknown() for _ in range(arity)]
        differs = self.a.derives(name, args) != self.b.derives(name, args)
        return self.universe.solve(differs).verdict == "impossible"


def _with_cost_as_number(domain: Domain) -> Domain:
    """Turns action costs into updates, to be compared with a domain in which the total cost is a fluent."""
    reader = Problem("", domain.name, {}, frozenset(), TRUE, metric=Metric("minimize", TOTAL_COST))
    domain = with_totals(domain, reader)
    return domain._replace(
        actions={name: action._replace(cost=()) for name, action in domain.actions.items()}
    )


def _vocabulary(domain: Domain) -> tuple[Any, ...]:
    return domain.types, domain.constants, domain.axioms, has_costs(domain)


def _unordered(action: Action) -> tuple[Any, ...]:
    """Equal for actions that differ only in order and in their parameters' names, which need no solver."""
    names = {name: f"? {index}" for index, (name, _) in enumerate(action.parameters)}
    return (
        [types for _, types in action.parameters],
        set(conjuncts(substitute(action.precondition, names))),
        {
            (atom.bind(names), value, substitute(when, names), over)
            for atom, value, when, over in action.effects
        },
        [term.bind(names) if isinstance(term, Atom) else term for term in action.cost],
        Counter(
            (op, target.bind(names), bind(amount, names), substitute(when, names), over)
            for op, target, amount, when, over in action.updates
        ),
    )


def _permission(name: str, domain: Domain, example: Counterexample) -> str:
    interpreter = example.start(domain)
    refused = why_refused(interpreter, Atom(name, example.chosen), interpreter.problem.init)
    return "is refused" if refused else "is allowed"


def _cost(name: str, domain: Domain, example: Counterexample) -> str:
    if _permission(name, domain, example) == "is refused":
        return "is refused"
    cost = example.start(domain, priced=has_costs(domain)).cost(Atom(name, example.chosen))
    return f"costs {write_number(cost or 0)}"


def _changes(name: str, domain: Domain, example: Counterexample) -> str:
    if _permission(name, domain, example) == "is refused":
        return "is refused"
    interpreter = example.start(domain)
    before = interpreter.problem.init
    changes = write_changes(before, interpreter.apply(Atom(name, example.chosen), before))
    return f"makes {changes}" if changes else "changes nothing"


def _truth(name: str, domain: Domain, example: Counterexample) -> str:
    interpreter = example.start(domain)
    return "holds" if interpreter.holds(Atom(name, example.chosen), interpreter.problem.init) else "is false"
