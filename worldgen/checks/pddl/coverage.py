"""What the tests leave open, so that the next ones can aim at it."""

from collections.abc import Iterator, Sequence

from worldgen.checks.pddl.subject import Subject
from worldgen.checks.pddl.suite import Suite
from worldgen.checks.pddl.units import UnitCase
from worldgen_planner import Interpreter, write_formula
from worldgen_planner.model import TRUE, Action, Effect, Not, conjuncts, substitute


def uncovered(subject: Subject, suite: Suite, cases: Sequence[UnitCase]) -> Iterator[str]:
    """A part is covered if some case would come out differently without it."""
    by_action: dict[str, list[UnitCase]] = {}
    for case in cases:
        by_action.setdefault(case.step.name, []).append(case)
    for name, action in subject.domain.actions.items():
        yield from _uncovered_parts(action, by_action.get(name, []))
    if not suite.invariants:
        yield "no invariant says what must always hold"
    for solvable, wording in ((True, "can"), (False, "cannot")):
        if all(scenario.solvable != solvable for scenario in suite.scenarios):
            yield f"no scenario has a goal that {wording} be reached"


def _uncovered_parts(action: Action, cases: Sequence[UnitCase]) -> Iterator[str]:
    if not any(case.allowed for case in cases):
        yield f"no test takes the action {action.name}"
        return
    parts, decisive = conjuncts(action.precondition), set()
    for case in cases:
        binding = {name: arg for (name, _), arg in zip(action.parameters, case.step.args, strict=True)}
        unmet = {part for part in parts if not case.interpreter.holds(substitute(part, binding), case.state)}
        if len(unmet) == 1:
            decisive |= unmet
    for part in parts:
        if part not in decisive:
            yield f"no test has {action.name} refused only for lack of {write_formula(part)}"

    followed = [case for case in cases if case.allowed and case.next_state is not None]
    for effect in action.effects:
        made = write_formula(effect.atom if effect.value else Not(effect.atom))
        if not any(_matters(action, effect, None, case) for case in followed):
            yield f"no test has {action.name} make {made}"
        elif effect.condition not in (TRUE, Not(effect.atom) if effect.value else effect.atom):
            always = effect._replace(condition=TRUE)
            if not any(_matters(action, effect, always, case) for case in followed):
                lacking = write_formula(effect.condition)
                yield f"no test has {action.name} not make {made} for lack of {lacking}"


def _matters(action: Action, effect: Effect, replacement: Effect | None, case: UnitCase) -> bool:
    effects = tuple(filter(None, (replacement if other == effect else other for other in action.effects)))
    domain = case.interpreter.domain._replace(actions={action.name: action._replace(effects=effects)})
    changed = Interpreter(domain, case.interpreter.problem)
    return changed.apply(case.step, case.state) != case.interpreter.apply(case.step, case.state)
