"""Checks a plan by running it in the interpreter."""

from collections.abc import Sequence
from typing import NamedTuple

from worldgen_planner.arithmetic import Undefined
from worldgen_planner.diagnostics import did_you_mean
from worldgen_planner.interpreter import Interpreter
from worldgen_planner.model import (
    ROOT_TYPE,
    Domain,
    Formula,
    Number,
    Problem,
    State,
    Step,
    comparisons,
    free_variables,
)
from worldgen_planner.numeric import terms_read
from worldgen_planner.writer import write_formula, write_number


class Validation(NamedTuple):
    valid: bool
    cost: Number  # of the steps that could be taken, or the value of the metric after a valid plan
    failed_step: int | None = None  # from 1; None if all could be taken
    reason: str = ""


def validate(domain: Domain, problem: Problem, plan: Sequence[Step]) -> Validation:
    interpreter, state = Interpreter(domain, problem), problem.init
    cost: Number = 0
    for number, step in enumerate(plan, 1):
        if reason := why_refused(interpreter, step, state):
            return Validation(False, cost, number, f"step {number}, {step}: {reason}")
        state = interpreter.apply(step, state)
        cost += interpreter.cost(step) or 0
    if unmet := interpreter.unmet(problem.goal, state):
        return Validation(
            False, cost, None, f"the goal still needs {describe_unmet(interpreter, unmet, state)}"
        )
    try:
        return Validation(
            True, interpreter.value(problem.metric.expression, state) if problem.metric else cost
        )
    except Undefined as cause:
        return Validation(False, cost, None, f"the metric is undefined: {cause}")


def why_refused(interpreter: Interpreter, step: Step, state: State) -> str:
    """Why the step cannot be taken in the state, or nothing if it can."""
    actions = interpreter.domain.actions
    if step.name not in actions:
        return f"there is no action {step.name}; {did_you_mean(step.name, actions)}".rstrip("; ")
    parameters = actions[step.name].parameters
    if len(step.args) != len(parameters):
        return f"{step.name} takes {len(parameters)} arguments, given {len(step.args)}"
    for arg, parameter in zip(step.args, parameters, strict=True):
        if arg not in (objects := interpreter.objects((ROOT_TYPE,))):
            return f"there is no object {arg}; {did_you_mean(arg, objects)}".rstrip("; ")
        if arg not in interpreter.objects(parameter.types):
            return f"{arg} is not of type {' or '.join(parameter.types)}"
    if unmet := interpreter.unmet(interpreter.precondition(step), state):
        return f"it needs {describe_unmet(interpreter, unmet, state)}"
    if cause := interpreter.why_undefined(step, state):
        return f"its effect is undefined: {cause}"
    return "the problem does not define its cost" if interpreter.cost(step) is None else ""


def describe_unmet(interpreter: Interpreter, unmet: Sequence[Formula], state: State) -> str:
    """Writes conditions that fail, with the values of the numbers that they compare."""
    notes: dict[str, None] = {}
    for comparison in (one for part in unmet for one in comparisons(part) if not free_variables(one)):
        try:
            for term in terms_read(comparison):
                notes[f"{term} is {write_number(interpreter.value(term, state))}"] = None
            interpreter.value(comparison.left, state)
            interpreter.value(comparison.right, state)
        except Undefined as cause:
            notes[str(cause)] = None
    needs = " ".join(map(write_formula, unmet))
    return f"{needs}, but {' and '.join(notes)}" if notes else needs
