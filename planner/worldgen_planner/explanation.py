"""Says, of a task that has no plan, which goals are out of reach and why."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from worldgen_ext.budget import Budget
from worldgen_planner.diagnostics import LimitExceeded
from worldgen_planner.ground_task import GroundTask
from worldgen_planner.limits import Limits, within
from worldgen_planner.model import TRUE, Action, Domain, Formula, Not, Problem, all_of, comparisons, conjuncts
from worldgen_planner.normal_form import normalise
from worldgen_planner.numeric import full_goal, has_numbers
from worldgen_planner.relaxed import Relaxed
from worldgen_planner.root_cause import root_cause, unified
from worldgen_planner.writer import write_formula

_LIMITS = Limits(work=500_000_000)  # for each kind of further search, about a second
_MOST_TRIALS = 40  # of each kind. Each grounds the task again.


def why_unsolvable(task: GroundTask, excluded: Sequence[tuple[int, bool]] = ()) -> str:
    """`excluded` has the numbers and values of goal atoms that a search has found to be a mutex."""
    relaxed = Relaxed(task)
    goal, *has_metric = full_goal(task.problem)
    goals = conjuncts(normalise(goal))
    for part in (*goals, *has_metric):
        if blocked := relaxed.first_blocked((), part):
            subject = (
                "the metric has no value"
                if part in has_metric
                else f"the goal {write_formula(part)} cannot be reached"
            )
            needs = "" if blocked == part else f"it needs {write_formula(blocked)}, and "
            return f"{subject}: {needs}{root_cause(relaxed, blocked)}"
    if excluded:
        pair = {task.atoms[atom] if value else Not(task.atoms[atom]) for atom, value in excluded}
        goals = sorted(pair, key=lambda one: (goals.index(one) if one in goals else len(goals), str(one)))
        cause = _how_they_clash(relaxed, goals)
    else:
        goals = _conflict(task, goals)
        cause = _amount_to_blame(task.domain, task.problem._replace(goal=all_of(*goals)))
    listed = " and ".join(map(write_formula, goals))
    if len(goals) > 1:
        return f"the goals {listed} hold together in no reachable state" + (f": {cause}" if cause else "")
    usual = "runs short of an amount, or undoes" if has_numbers(task.domain, task.problem) else "undoes"
    cause = cause or f"every way to it {usual} something that it needs"
    return f"the goal {listed} holds in no reachable state: {cause}"


def _how_they_clash(relaxed: Relaxed, goals: list[Formula]) -> str:
    """Names the actions that achieve one of two goals and undo the other."""
    clashes = [
        f"{action.name} makes {write_formula(made)} and undoes {write_formula(other)}"
        for made, other in zip(goals, reversed(goals), strict=True)
        for action in relaxed.domain.actions.values()
        if other in _undone(relaxed, action, made)
    ]
    return ", and ".join(clashes)


def _undone(relaxed: Relaxed, action: Action, made: Formula) -> Iterator[Formula]:
    """Yields the literals that the action surely makes false when it makes this one true."""
    for effect in action.effects:
        if (binding := unified(relaxed, action, effect, made)) is not None:
            for atom, value, condition, _ in action.effects:
                if condition == TRUE:
                    yield Not(atom.bind(binding)) if value else atom.bind(binding)


def _conflict(task: GroundTask, goals: list[Formula]) -> list[Formula]:
    """Drops each goal that the rest are unsolvable without, for as long as the limits allow."""
    with suppress(LimitExceeded), within(_LIMITS) as budget:
        for goal in goals[:_MOST_TRIALS]:
            rest = [other for other in goals if other != goal]
            if rest and not _has_plan(task.domain, task.problem._replace(goal=all_of(*rest)), budget):
                goals = rest
    return goals


def _amount_to_blame(domain: Domain, problem: Problem) -> str:
    """Finds a numeric condition or effect of an action without which there is a plan."""
    trials = [*_without_a_comparison(domain), *_without_a_double_update(domain)][:_MOST_TRIALS]
    for cause, action in trials:
        looser = domain._replace(actions={**domain.actions, action.name: action})
        with suppress(LimitExceeded), within(Limits(work=(_LIMITS.work or 0) // len(trials))) as budget:
            if _has_plan(looser, problem, budget):
                return cause
    return ""


def _without_a_comparison(domain: Domain) -> Iterator[tuple[str, Action]]:
    for name, action in domain.actions.items():
        parts = conjuncts(action.precondition)
        for dropped in (part for part in parts if any(comparisons(part))):
            need = write_formula(dropped)
            yield (
                f"an amount falls short; there would be a plan if {name} did not need {need}",
                action._replace(precondition=all_of(*(part for part in parts if part != dropped))),
            )


def _without_a_double_update(domain: Domain) -> Iterator[tuple[str, Action]]:
    """An action that sets a function and changes it in another way too has no defined result."""
    for name, action in domain.actions.items():
        for setting in (update for update in action.updates if update.op not in ("increase", "decrease")):
            kept = [one for one in action.updates if one is setting or one.target.name != setting.target.name]
            if len(kept) < len(action.updates):
                yield (
                    f"{name} changes {setting.target} in two ways at once, so its result is undefined",
                    action._replace(updates=tuple(kept)),
                )


def _has_plan(domain: Domain, problem: Problem, budget: Budget) -> bool:
    task = GroundTask(domain, problem, _LIMITS)
    return task.search_once("greedy").run(task.initial, budget) is not None
