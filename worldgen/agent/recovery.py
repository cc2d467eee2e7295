"""What to try when the belief has no plan: each way gives up something less doubtful than the one before."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import takewhile

from worldgen.agent.belief import Belief
from worldgen.agent.determinization import Determinization, Plan
from worldgen_planner import Domain, LimitExceeded, Limits, Step, solve, write_formula
from worldgen_planner.model import Action, Formula, all_of, conjuncts, literals

_MOST_SEARCHES_GIVEN_UP = 4  # in one episode


def recover(belief: Belief) -> Plan | None:
    attempts = () if belief.absent_kind() else _attempts(belief)
    in_time = takewhile(lambda course: course or belief.searches_given_up < _MOST_SEARCHES_GIVEN_UP, attempts)
    return next(filter(None, in_time), None)


def why_stuck(belief: Belief) -> str:
    scene = belief.scene
    if kind := belief.absent_kind():
        other = " other" if kind in scene.kinds.values() else ""
        return f"every place has been searched, and there is no{other} {kind}"
    determinization = Determinization(belief, belief.focus(), belief.missing(), hopeful=True)
    problem = determinization.problem._replace(init=determinization.state(determinization.likeliest()))
    with suppress(LimitExceeded):
        if reason := solve(belief.domain, problem, limits=Limits(seconds=2)).reason:
            return f"the world has no plan: {reason}"
    if not belief.surprises:
        return "the search found no plan in the world"
    refused = " ".join(map(str, belief.surprises))
    return f"every plan in the world needs a step that was refused: {refused}"


def _attempts(belief: Belief) -> Iterator[Plan | None]:
    focus, missing = belief.focus(), belief.missing()
    yield Determinization(belief, set(belief.scene.objects), missing).best_course()
    hopeful = Determinization(belief, focus, missing, hopeful=True)
    course = hopeful.best_course()
    if course and belief.refusals.keys().isdisjoint(course.steps):
        yield course  # it doubts only the world's knowledge of kinds
    if course:
        yield _retry(belief, hopeful, [step for step in belief.surprises if step in course.steps])
    yield Determinization(belief, focus, belief.missing(spare=1)).best_course()
    for domain in _weakened(belief.domain, belief.knowledge.support):
        yield Determinization(belief, focus, missing, domain=domain).best_course()


def _retry(belief: Belief, hopeful: Determinization, refused: list[Step]) -> Plan | None:
    """Tries a refused step in a new situation, which is this one or is one step away."""
    planner, placement = hopeful.planner, hopeful.likeliest()
    now = hopeful.state(placement)
    others = [step for step in planner.applicable(now) if step not in belief.surprises]
    for before in [(), *((step,) for step in others)]:
        state = planner.apply(before[0], now) if before else now
        for step in refused:
            if not belief.was_refused(step, state) and not planner.why_refused(step, state):
                rest = hopeful.solve(planner.apply(step, state))
                if rest is not None and step not in rest:
                    return Plan((*before, step, *rest), now, placement, planner)
    return None


def _weakened(domain: Domain, support: Mapping[str, int]) -> Iterator[Domain]:
    """The domain without one condition of one action: the least supported first, then the unchanging."""
    fluents = domain.fluents()

    def firmness(choice: tuple[Action, Formula]) -> tuple[int, bool]:
        action, part = choice
        can_change = any(atom.name in fluents for atom, _ in literals(part))
        return support.get(f"{action.name} {write_formula(part)}", 0), can_change

    # The last condition of each is that the step has not been refused.
    choices = [(one, part) for one in domain.actions.values() for part in conjuncts(one.precondition)[:-1]]
    for action, part in sorted(choices, key=firmness):
        rest = all_of(*(other for other in conjuncts(action.precondition) if other != part))
        yield domain._replace(actions={**domain.actions, action.name: action._replace(precondition=rest)})
