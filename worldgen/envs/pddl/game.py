"""Runs a task by its true domain, and tells the player only what is so and what changes."""

import re

from worldgen.envs.environment import Feedback
from worldgen_planner import Atom, Domain, Interpreter, Problem, State, why_refused, write_problem
from worldgen_planner.model import FALSE, Action

LOOK = "look"
REFUSAL = "Nothing happens."
FACTS, GAINED, LOST = "Facts:", "Now true:", "No longer true:"
ATOM = re.compile(r"\(\s*([^\s()]+(?:\s+[^\s()]+)*)\s*\)")


def signatures(domain: Domain) -> Domain:
    """The domain's names, with none of its rules."""
    return domain._replace(
        functions={},
        actions={name: Action(name, action.parameters) for name, action in domain.actions.items()},
        axioms=tuple(axiom._replace(body=FALSE) for axiom in domain.axioms),
    )


def atoms_in(text: str) -> list[Atom]:
    return [Atom(name, tuple(args)) for name, *args in map(str.split, ATOM.findall(text.lower()))]


class PddlGame:
    """The first observation is the problem itself, without its costs. Reaching the goal earns 1."""

    def __init__(self, domain: Domain, problem: Problem) -> None:
        self._domain, self._problem = domain, problem
        self._interpreter = Interpreter(domain, problem)
        self._state = problem.init

    def reset(self) -> Feedback:
        self._state = self._problem.init
        shown = self._problem._replace(values={}, minimize_cost=False)
        return self._feedback(write_problem(signatures(self._domain), shown).strip())

    def step(self, command: str) -> Feedback:
        if command.strip() == LOOK:
            return self._feedback(_listed(FACTS, self._state))
        before, steps = self._state, atoms_in(command)
        if not ATOM.fullmatch(command.strip()) or why_refused(self._interpreter, steps[0], before):
            return self._feedback(REFUSAL)
        after = self._state = self._interpreter.apply(steps[0], before)
        return self._feedback(f"{_listed(GAINED, after - before)}\n{_listed(LOST, before - after)}")

    def _feedback(self, observation: str) -> Feedback:
        won = self._interpreter.holds(self._problem.goal, self._state)
        return Feedback(observation, float(won), won, won)


def _listed(label: str, atoms: State) -> str:
    return f"{label} {' '.join(map(str, sorted(atoms))) or 'nothing'}"
