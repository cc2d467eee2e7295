"""Faults that show from the world's real starting states: goals out of reach, and actions never taken."""

from collections.abc import Iterator, Sequence
from math import isclose

from worldgen.checks.pddl.fragments import whole_state
from worldgen.checks.pddl.search import Reach, reach_goal, usable_actions
from worldgen.checks.pddl.structure import functions_read, tested_literals
from worldgen.checks.pddl.subject import Start, Subject
from worldgen.checks.pddl.suite import Scenario
from worldgen.checks.pddl.used_up import why_used_up
from worldgen.findings import Finding
from worldgen_planner import Interpreter
from worldgen_planner.arithmetic import amounts_in
from worldgen_planner.model import EQUALS, Atom, Domain, Problem, conjuncts


def check_problem(domain: Domain, start: Start, seconds: float | None) -> Iterator[Finding]:
    """A problem that comes with a domain is meant to have a plan."""
    file, problem = start
    if Interpreter(domain, problem).holds(problem.goal, problem.init):
        yield Finding("warning", "trivial-problem", "the goal already holds at the start", file)
        return
    reach = reach_goal(domain, problem, seconds)
    if reach.verdict == "unreachable":
        reason = _why_unreachable(domain, problem, reach, seconds)
        yield Finding("error", "unsolvable-problem", f"no plan exists: {reason}", file)
    elif reach.verdict == "unknown":
        message = f"it is not known whether a plan exists: {reach.reason}"
        yield Finding(
            "warning",
            "undecided",
            message,
            file,
            hint=_advice(domain, reach, "give a longer search with --time-limit"),
        )


def check_scenario(
    subject: Subject, scenario: Scenario, problem: Problem, seconds: float | None
) -> Iterator[Finding]:
    wants_cheapest = scenario.cost is not None or not scenario.solvable
    reach = reach_goal(subject.domain, problem, seconds, cheapest=wants_cheapest)
    example = {"state": [*map(str, sorted(whole_state(problem)))], "goal": scenario.goal}
    if reach.verdict == "unreachable":
        if scenario.solvable:
            message = f"the goal should be reachable, but {_why_unreachable(subject.domain, problem, reach, seconds)}"
            yield subject.finding("error", "unsolvable-scenario", message, example=example)
        return
    example["plan"] = reach.shown_plan()
    at = ("action", reach.plan[-1].name if reach.plan else "")
    if reach.verdict == "unknown" or (scenario.cost is not None and reach.least_cost is None):
        question = "which plan is the best" if reach.verdict == "reached" else "whether a plan exists"
        hint = _advice(subject.domain, reach, "use fewer objects")
        yield subject.finding(
            "warning", "undecided", f"it is not known {question}: {reach.reason}", hint=hint
        )
    elif not scenario.solvable:
        yield subject.finding(
            "error", "cheat", "the goal should be out of reach, but has a plan", at, example=example
        )
    elif (
        scenario.cost is not None
        and reach.least_cost is not None
        and not isclose(reach.least_cost, scenario.cost)
    ):
        message = f"the cheapest plan should cost {scenario.cost:g}, but costs {reach.least_cost:g}"
        if scenario.metric:
            message = f"the best plan's metric should be {scenario.cost:g}, but is {reach.least_cost:g}"
        yield subject.finding("error", "wrong-cost", message, example=example)


def check_supply(subject: Subject, starts: Sequence[Start], seconds: float | None) -> Iterator[Finding]:
    """Facts and numbers that are needed but never made, and actions that never become applicable."""
    domain = subject.domain
    made = {
        effect.atom.name for action in domain.actions.values() for effect in action.effects if effect.value
    }
    made |= {EQUALS, *(axiom.name for axiom in domain.axioms)}
    needed = {atom.name for atom, positive in tested_literals(domain) if positive} - made
    if starts:
        lacking = needed - {atom.name for start in starts for atom in start.problem.init}
        cause = "no action makes it and no problem starts with it"
    else:  # one that no action changes is for problems to state
        lacking, cause = needed & domain.fluents(), "actions only ever delete it"
    for name in sorted(lacking):
        yield subject.finding("warning", "never-made", f"{name} is needed, but {cause}", ("predicate", name))
    yield from _never_given(subject, starts)

    idle = set(domain.actions) if starts else set()
    for start in starts:
        if idle:
            idle -= usable_actions(domain, start.problem, idle, seconds)
    for name, action in domain.actions.items():
        if name in idle:
            parts = conjuncts(action.precondition)
            causes = [str(part) for part in parts if isinstance(part, Atom) and part.name in lacking]
            message = f"{name} never becomes applicable in any problem or scenario"
            hint = f"it needs {' '.join(causes)}" if causes else ""
            yield subject.finding("warning", "never-applicable", message, ("action", name), hint)


def _why_unreachable(domain: Domain, problem: Problem, reach: Reach, seconds: float | None) -> str:
    cause = why_used_up(domain, problem, seconds)
    return f"{cause}; so {reach.reason}" if cause else reach.reason


def _advice(domain: Domain, reach: Reach, usual: str) -> str:
    """With numbers, a few objects can have endless states, and more time does not cure an overflow."""
    if not domain.changing_functions():
        return usual
    bound = "if a number can grow or shrink without end, bound it in a precondition"
    return f"{bound}; otherwise {usual}" if reach.is_out_of_time else bound


def _never_given(subject: Subject, starts: Sequence[Start]) -> Iterator[Finding]:
    domain = subject.domain
    if not any(start.problem.minimize_cost for start in starts):  # then nothing reads the costs
        domain = domain._replace(
            actions={name: one._replace(cost=()) for name, one in domain.actions.items()}
        )
    updates = [update for action in domain.actions.values() for update in action.updates]
    given = {update.target.name for update in updates if update.op == "assign"}
    given |= {term.name for start in starts for term in amounts_in(whole_state(start.problem))}
    for name in sorted(functions_read(domain) - given) if starts else ():
        message = f"the value of {name} is needed, but no action assigns it and no problem starts with it"
        hint = f"give it in :init, as (= ({name}{' ...' * bool(domain.functions[name])}) 0)"
        yield subject.finding("warning", "never-given", message, ("function", name), hint)
