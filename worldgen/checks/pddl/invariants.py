"""Proves invariants by induction, or breaks them by a shortest sequence of actions.

They are proved together, since one often leans on another. Those that some action fails to preserve are
dropped until the rest are preserved by all (Houdini, by Flanagan and Leino). The proof is then good for
any number of objects, from any state in which the rest hold.

A comparison of a number that has no value breaks no invariant. The proof takes numbers to have no limit:
an overflow can only make an action inapplicable, or a comparison undefined.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from worldgen.checks.pddl.examples import Counterexample, find_example
from worldgen.checks.pddl.fragments import MalformedTest, whole_state
from worldgen.checks.pddl.logic import SymbolicState
from worldgen.checks.pddl.search import reach_goal
from worldgen.checks.pddl.subject import Start, Subject
from worldgen.checks.pddl.universe import Universe
from worldgen.findings import Finding
from worldgen_planner import Interpreter, why_refused, write_formula
from worldgen_planner.model import Action, Atom, Domain, Formula, Not, State, all_of, literals
from worldgen_planner.normal_form import normalise
from worldgen_planner.numeric import terms_read

PROOF_WORK = 150_000_000  # for all the invariants of a suite

_Doubt = tuple[str, Mapping[str, Any] | None]  # an action, with a state in which it breaks the invariant


def check_at_starts(subject: Subject, invariant: Formula, starts: Sequence[Start]) -> Finding | None:
    """Before any action, only the domain's rules can be to blame. If it uses none, raises MalformedTest."""
    for term in terms_read(invariant):
        if term.name not in subject.domain.functions:
            raise MalformedTest(f"{term} measures a plan, and is no part of a state")
    derived = {axiom.name for axiom in subject.domain.axioms} & {atom.name for atom, _ in literals(invariant)}
    for name, problem in starts:
        if violates(invariant, Interpreter(subject.domain, problem), problem.init):
            message = f"it is false at the very start of {name}"
            if not derived:
                raise MalformedTest(message)
            return subject.finding("error", "broken-invariant", message, ("predicate", min(derived)))
    return None


def check_invariants(
    subject: Subject, invariants: Mapping[str, Formula], starts: Sequence[Start], seconds: float | None
) -> Iterator[tuple[str, list[Finding]]]:
    """Each name with its findings, of which a proved invariant has none."""
    doubts = _unproved(subject.domain, invariants) if invariants else {}
    for name, invariant in invariants.items():
        yield name, [_break(subject, invariant, doubts[name], starts, seconds)] if name in doubts else []


def violates(invariant: Formula, interpreter: Interpreter, state: State) -> bool:
    """In normal form, the interpreter looks for a violation among the facts, not among all objects."""
    return interpreter.holds(normalise(Not(invariant)), state)


def _unproved(domain: Domain, invariants: Mapping[str, Formula]) -> dict[str, _Doubt]:
    now = SymbolicState(Universe(domain, overflow=False, work=PROOF_WORK), domain)
    doubts: dict[str, _Doubt] = {}
    while True:
        known = len(doubts)
        standing = {name: formula for name, formula in invariants.items() if name not in doubts}
        for action in domain.actions.values():
            changed = {effect.atom.name for effect in action.effects}
            changed |= {update.target.name for update in action.updates}
            touched = {
                name: formula
                for name, formula in standing.items()
                if name not in doubts and changed & now.depends_on(formula)
            }
            if now.universe.is_out_of_work:
                doubts |= dict.fromkeys(touched, (action.name, None))
            elif touched:
                doubts |= _not_preserved(now, action, all_of(*standing.values()), touched)
        if len(doubts) == known:
            return doubts


def _not_preserved(
    now: SymbolicState, action: Action, assumed: Formula, goals: Mapping[str, Formula]
) -> dict[str, _Doubt]:
    universe = now.universe
    doubts: dict[str, _Doubt] = {}
    universe.begin()
    args = [universe.unknown() for _ in action.parameters]
    after = now.after(action, args)
    given = [now.holds(assumed, {}, negated=True), now.allows(action, args)]
    for name, goal in goals.items():

        def breaks(example: Counterexample, goal: Formula = goal) -> bool:
            interpreter, step = example.start(now.domain), Atom(action.name, example.chosen)
            state = interpreter.problem.init
            possible = not violates(assumed, interpreter, state) and not why_refused(interpreter, step, state)
            return possible and violates(goal, interpreter, interpreter.apply(step, state))

        found = find_example(
            [now, after], universe.all_of([*given, after.holds(Not(goal), {})]), args, breaks
        )
        if isinstance(found, Counterexample):
            doubts[name] = action.name, {**found.shown(), "action": str(Atom(action.name, found.chosen))}
        elif found == "unknown":
            doubts[name] = action.name, None
    return doubts


def _break(
    subject: Subject, invariant: Formula, doubt: _Doubt, starts: Sequence[Start], seconds: float | None
) -> Finding:
    attempts = [
        (
            start,
            reach_goal(
                subject.domain,
                start.problem._replace(goal=Not(invariant), minimize_cost=False, metric=None),
                seconds,
                cheapest=True,
            ),
        )
        for start in starts
    ]
    if broken := [(start, reach) for start, reach in attempts if reach.verdict == "reached"]:
        start, reach = min(broken, key=lambda attempt: len(attempt[1].plan))
        shortest = "the shortest way" if reach.least_cost is not None else "one way"
        message = f"{write_formula(invariant)} can be made false; this is {shortest} from {start.name}"
        example = {"state": [*map(str, sorted(whole_state(start.problem)))], "plan": reach.shown_plan()}
        return subject.finding(
            "error", "broken-invariant", message, ("action", reach.plan[-1].name), example=example
        )

    action, state = doubt
    cause = (
        f"{action} could break it from a state that may never arise"
        if state
        else f"Z3 could not tell whether {action} keeps it"
    )
    gave_up = [reach.reason for _, reach in attempts if reach.verdict == "unknown"]
    if not attempts:
        searched = "there is no problem or scenario to search from"
    elif not gave_up:
        searched = "it holds in all states of the problems and scenarios"
    else:
        searched = f"a bounded search found no way to break it ({gave_up[0]})"
    hint = "if that state cannot occur, add an invariant that rules it out" if state else ""
    return subject.finding(
        "warning", "undecided", f"not proved: {cause}; {searched}", ("action", action), hint, state
    )
