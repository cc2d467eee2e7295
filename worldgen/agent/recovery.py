"""What to try when the belief has no plan. Each attempt doubts something firmer than the one before."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from worldgen.agent.belief import Belief
from worldgen.agent.determinization import QUICK_WORK, Determinization, Plan
from worldgen.agent.margins import with_wider_margins
from worldgen_planner import Domain, LimitExceeded, Limits, Step, solve, write_formula
from worldgen_planner.model import Action, Formula, all_of, conjuncts, literals
from worldgen_planner.numeric import terms_read

_MOST_SEARCHES_GIVEN_UP = 4  # in one episode
_MOST_NUMERIC_TRIES = 8  # of one refused step; with numbers, there is no end of new situations


def recover(belief: Belief) -> Plan | None:
    """Returns the plan of the first attempt that finds one."""
    if belief.absent_kind():
        return None
    for plan in _attempts(belief):
        if plan and not (plan.steps and belief.would_go_round(plan.steps[0])):
            return plan
        if belief.searches_given_up >= _MOST_SEARCHES_GIVEN_UP:
            break
    return None


def why_stuck(belief: Belief) -> str:
    """Explains why no plan was found for the belief's aim."""
    if kind := belief.absent_kind():
        other = " other" if kind in belief.scene.kinds.values() else ""
        return f"every place has been searched, and there is no{other} {kind}"
    task = Determinization(belief, belief.focus(), belief.stand_ins(), optimistic=True)
    problem = task.problem._replace(init=task.state(task.likeliest()))
    with suppress(LimitExceeded):
        solution = solve(belief.domain, problem, limits=Limits(work=2 * QUICK_WORK))
        if solution.reason:
            return f"the world has no plan: {solution.reason}"
        if not solution.plan:
            return "the goal seems to be reached, but the episode has not ended"
    if not belief.surprises:
        return "the search found no plan in the world"
    refused = " ".join(map(str, belief.surprises))
    return f"every plan in the world needs a step that was refused: {refused}"


def _attempts(belief: Belief) -> Iterator[Plan | None]:
    focus, stand_ins = belief.focus(), belief.stand_ins()
    if belief.vocabulary.hiding:  # a thing that was set aside may be needed after all
        yield Determinization(belief, focus.union(belief.scene.objects), stand_ins).best_plan()

    optimistic = Determinization(belief, focus, stand_ins, optimistic=True)
    if plan := optimistic.best_plan():
        if belief.refusals.keys().isdisjoint(plan.steps):  # it doubts only the world's knowledge of kinds
            yield plan
        open_steps = [step for step in belief.surprises if _may_try_again(belief, step)]
        for domain in with_wider_margins(belief, open_steps):
            wider = Determinization(belief, focus, stand_ins, optimistic=True, domain=domain).best_plan()
            if wider and _is_worth_trying(belief, wider, open_steps):
                yield wider
        yield _retry(belief, optimistic, [step for step in open_steps if step in plan.steps])

    if belief.vocabulary.hiding:  # another thing of the wanted kind may do
        yield Determinization(belief, focus, belief.stand_ins(spare=1)).best_plan()

    for domain in _weakened(belief.domain, belief.knowledge.support):
        yield Determinization(belief, focus, stand_ins, domain=domain).best_plan()


def _may_try_again(belief: Belief, step: Step) -> bool:
    return not belief.domain.changing_functions() or len(belief.refusals[step]) < _MOST_NUMERIC_TRIES


def _is_worth_trying(belief: Belief, plan: Plan, open_steps: list[Step]) -> bool:
    """An optimistic plan may use any refused step, also one that has no margin to widen."""
    state = plan.state
    for step in plan.steps:
        if step in belief.surprises and (step not in open_steps or belief.was_refused(step, state)):
            return False
        state = plan.planner.apply(step, state)
    return True


def _retry(belief: Belief, task: Determinization, refused: list[Step]) -> Plan | None:
    """Tries a refused step in a new situation, which is this one or is one step away."""
    planner, placement = task.planner, task.likeliest()
    now = task.state(placement)
    detours = [(step,) for step in planner.applicable(now) if step not in belief.surprises]
    for detour in [(), *detours]:
        state = planner.apply(detour[0], now) if detour else now
        for step in refused:
            if not belief.was_refused(step, state) and not planner.why_refused(step, state):
                rest = task.solve(planner.apply(step, state))
                may_repeat = bool(belief.domain.actions[step.name].updates)  # each time with other numbers
                if rest is not None and (may_repeat or step not in rest):
                    return Plan((*detour, step, *rest), now, placement, planner, task.problem.values)
    return None


def _weakened(domain: Domain, support: Mapping[str, int]) -> Iterator[Domain]:
    """Yields the domain without one condition of one action: the least supported first, then the static."""
    fluents, changing = domain.fluents(), domain.changing_functions()

    def firmness(choice: tuple[Action, Formula]) -> tuple[int, bool]:
        action, condition = choice
        can_change = any(atom.name in fluents for atom, _ in literals(condition))
        can_change |= any(term.name in changing for term in terms_read(condition))
        return support.get(f"{action.name} {write_formula(condition)}", 0), can_change

    choices = []
    for action in domain.actions.values():
        *conditions, _not_barred = conjuncts(action.precondition)
        choices += [(action, condition) for condition in conditions]
    for action, condition in sorted(choices, key=firmness):
        rest = all_of(*(other for other in conjuncts(action.precondition) if other != condition))
        yield domain._replace(actions={**domain.actions, action.name: action._replace(precondition=rest)})
