"""What to try when the belief has no plan: each way gives up something less doubtful than the one before."""

from collections.abc import Iterator

from worldgen.agent.belief import Belief
from worldgen.agent.imagination import LIMITS, Course, Imagination
from worldgen_planner import Domain, solve
from worldgen_planner.model import all_of, conjuncts, literals


def recover(belief: Belief) -> Course | None:
    return next(filter(None, _attempts(belief)), None)


def why_stuck(belief: Belief) -> str:
    scene = belief.scene
    for kind in scene.wanted:
        if not scene.unexplored and list(scene.kinds.values()).count(kind) < scene.wanted.count(kind):
            other = " other" if kind in scene.kinds.values() else ""
            return f"every place has been searched, and there is no{other} {kind}"
    imagination = Imagination(belief, belief.focus(), belief.missing(), hopeful=True)
    problem = imagination.problem._replace(init=imagination.state(imagination.likeliest()))
    if reason := solve(belief.domain, problem, limits=LIMITS).reason:
        return f"the world has no plan: {reason}"
    return f"every plan in the world needs a step that was refused: {' '.join(map(str, belief.surprises))}"


def _attempts(belief: Belief) -> Iterator[Course | None]:
    focus, missing = belief.focus(), belief.missing()
    yield Imagination(belief, set(belief.scene.objects), missing).best_course()
    hopeful = Imagination(belief, focus, missing, hopeful=True)
    course = hopeful.best_course()
    if course and belief.surprises.keys().isdisjoint(course.steps):
        yield course  # it doubts only the world's knowledge of kinds
    yield _retry(belief, hopeful)
    yield Imagination(belief, focus, belief.missing(spare=1)).best_course()
    for domain in _weakened(belief.domain):
        yield Imagination(belief, focus, missing, domain=domain).best_course()


def _retry(belief: Belief, hopeful: Imagination) -> Course | None:
    """Tries a refused step in a new situation, which is this one or is one step away."""
    planner, placement = hopeful.planner, hopeful.likeliest()
    now = hopeful.state(placement)
    others = [step for step in planner.applicable(now) if step not in belief.surprises]
    for before in [(), *((step,) for step in others)]:
        state = planner.apply(before[0], now) if before else now
        for step, situations in belief.surprises.items():
            if belief.situation(state) not in situations and not planner.why_refused(step, state):
                rest = hopeful.solve(planner.apply(step, state))
                if rest is not None and step not in rest:
                    return Course((*before, step, *rest), now, placement, planner)
    return None


def _weakened(domain: Domain) -> Iterator[Domain]:
    """The domain without one condition of one action. Conditions on what never changes go first."""
    fluents = domain.fluents()
    for changing in (False, True):
        for name, action in domain.actions.items():
            *parts, not_refused = conjuncts(action.precondition)
            for part in parts:
                if any(atom.name in fluents for atom, _ in literals(part)) == changing:
                    rest = all_of(*(other for other in parts if other != part), not_refused)
                    yield domain._replace(
                        actions={**domain.actions, name: action._replace(precondition=rest)}
                    )
