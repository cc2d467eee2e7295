"""Steps a PDDL domain and a simulator side by side, along random walks in the domain."""

import random
from collections.abc import Iterator, Sequence
from typing import Any

from worldgen.checks.simulator.outcomes import differences, shown
from worldgen.findings import Finding
from worldgen.sandboxing import ask_guest
from worldgen_planner import Domain, Interpreter, Problem, State, Step
from worldgen_sandbox import Sandbox

_WALKS, _STEPS = 10, 30


def compare_with_domain(
    sandbox: Sandbox, domain: Domain, problems: Sequence[Problem], offers: Sequence[str]
) -> list[Finding]:
    """`offers` says whether the simulator translates facts and steps, or takes them as they are."""
    # A translated action may leave the step's arguments out, and then a refusal says nothing about it.
    with_refusals = "from_step" not in offers
    moves = list(dict.fromkeys(move for item in problems for move in _walks(domain, item, with_refusals)))
    asked = [(_facts(state), str(step), _facts(after)) for state, step, after in moves]
    rows = ask_guest(sandbox, list[tuple[Any, Any, Any, Any]], "probes:follow_domain", asked)
    found = []
    for (_, step, _), (state, action, got, expected) in zip(asked, rows, strict=False):
        if "from_facts" not in offers and isinstance(got, list):
            names = sorted(set(map(str, got)) ^ set(expected))
        else:
            names = differences((expected, 0, False), (got, 0, False))
        if names:
            example = {"state": state, "action": action, "domain": expected, "simulator": got}
            found.append((len(str(state)), step, names, {key: shown(at) for key, at in example.items()}))
    if not found:
        return []
    _, step, names, example = min(found, key=lambda item: item[:2])
    about = ", ".join(names[:5])
    message = f"the domain disagrees on {len(found)} of {len(moves)} steps, as on {about} after {step}"
    return [Finding("error", "differs-from-domain", message, counterexample=example)]


def _walks(domain: Domain, problem: Problem, with_refusals: bool) -> Iterator[tuple[State, Step, State]]:
    interpreter, chooser = Interpreter(domain, problem), random.Random(0)
    for _ in range(_WALKS):
        state = problem.init
        for _ in range(_STEPS):
            allowed = interpreter.applicable(state)
            if not allowed or interpreter.holds(problem.goal, state):
                break
            if with_refusals:
                action = chooser.choice(list(domain.actions.values()))
                ranges = [list(interpreter.objects(parameter.types)) for parameter in action.parameters]
                if (
                    all(ranges)
                    and (step := Step(action.name, tuple(map(chooser.choice, ranges)))) not in allowed
                ):
                    yield state, step, state
            step = chooser.choice(allowed)
            yield state, step, (state := interpreter.apply(step, state))


def _facts(state: State) -> list[str]:
    return sorted(map(str, state))
