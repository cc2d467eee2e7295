"""Checks a plan by running it in the interpreter."""

from collections.abc import Sequence
from typing import NamedTuple

from worldgen_planner.diagnostics import did_you_mean
from worldgen_planner.interpreter import Interpreter
from worldgen_planner.model import ROOT_TYPE, Domain, Number, Problem, State, Step
from worldgen_planner.writer import write_formula


class Validation(NamedTuple):
    valid: bool
    cost: Number  # of the steps that could be taken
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
        return Validation(False, cost, None, f"the goal still needs {' '.join(map(write_formula, unmet))}")
    return Validation(True, cost)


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
        return f"it needs {' '.join(map(write_formula, unmet))}"
    return "the problem does not define its cost" if interpreter.cost(step) is None else ""
