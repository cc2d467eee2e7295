"""What the tests leave open, so that the next ones can aim at it."""

from collections.abc import Iterator, Sequence

from worldgen.checks.pddl.subject import Subject
from worldgen.checks.pddl.suite import Suite
from worldgen.checks.pddl.units import UnitCase
from worldgen_planner import Interpreter, State, write_formula
from worldgen_planner.arithmetic import Undefined
from worldgen_planner.model import (
    TOTAL_COST,
    TRUE,
    Action,
    Comparison,
    Effect,
    Not,
    Update,
    conjuncts,
    substitute,
)
from worldgen_planner.writer import write_effect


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
    yield from _uncovered_conditions(action, cases)
    followed = [case for case in cases if case.allowed and case.next_state is not None]
    effects: list[Effect | Update] = [
        *action.effects,
        *(one for one in action.updates if one.target != TOTAL_COST),
    ]
    for effect in effects:
        made = write_effect(effect._replace(condition=TRUE, variables=()))
        if not any(_matters(action, effect, None, case) for case in followed):
            yield f"no test has {action.name} make {made}"
        elif not _is_as_good_as_unconditional(effect):
            always = effect._replace(condition=TRUE)
            if not any(_matters(action, effect, always, case) for case in followed):
                lacking = write_formula(effect.condition)
                yield f"no test has {action.name} not make {made} for lack of {lacking}"


def _uncovered_conditions(action: Action, cases: Sequence[UnitCase]) -> Iterator[str]:
    parts, decisive, at_threshold = conjuncts(action.precondition), set(), set()
    for case in cases:
        binding = {name: arg for (name, _), arg in zip(action.parameters, case.step.args, strict=True)}
        unmet = {part for part in parts if not case.interpreter.holds(substitute(part, binding), case.state)}
        if len(unmet) == 1:
            decisive |= unmet
            at_threshold |= unmet if case.at_threshold else set()
        for part in parts:
            if isinstance(part, Comparison) and unmet <= {part}:
                level = substitute(part._replace(op="="), binding)
                at_threshold |= {part} if case.interpreter.holds(level, case.state) else set()
    for part in parts:
        if part not in decisive:
            yield f"no test has {action.name} refused only for lack of {write_formula(part)}"
        elif isinstance(part, Comparison) and part not in at_threshold:
            yield f"no test tries {action.name} at the threshold of {write_formula(part)}"


def _is_as_good_as_unconditional(effect: Effect | Update) -> bool:
    if isinstance(effect, Update):
        return effect.condition == TRUE
    return effect.condition in (TRUE, Not(effect.atom) if effect.value else effect.atom)


def _matters(action: Action, old: Effect | Update, new: Effect | Update | None, case: UnitCase) -> bool:
    parts: list[Effect | Update] = [*action.effects, *action.updates]
    edited = [new if part == old else part for part in parts]
    changed = action._replace(
        effects=tuple(part for part in edited if isinstance(part, Effect)),
        updates=tuple(part for part in edited if isinstance(part, Update)),
    )
    domain = case.interpreter.domain._replace(actions={action.name: changed})
    return _outcome(Interpreter(domain, case.interpreter.problem), case) != _outcome(case.interpreter, case)


def _outcome(interpreter: Interpreter, case: UnitCase) -> State | None:
    try:
        return interpreter.apply(case.step, case.state)
    except Undefined:
        return None
