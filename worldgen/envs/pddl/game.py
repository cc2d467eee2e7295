"""Runs a task by its true domain, and tells the player only what is so and what changes."""

import re

from worldgen.envs.environment import Feedback
from worldgen_planner import Atom, Domain, Interpreter, Problem, State, why_refused, write_problem
from worldgen_planner.arithmetic import as_number, millionths
from worldgen_planner.model import EQUALS, FALSE, Action, Number

LOOK = "look"
REFUSAL = "Nothing happens."
FACTS, GAINED, LOST = "Facts:", "Now true:", "No longer true:"
ATOM = re.compile(r"\(\s*([^\s()]+(?:\s+[^\s()]+)*)\s*\)")
ENTRY = re.compile(r"\(= (\([^()]+\)) (-?[\d.]+)\)")


def signatures(domain: Domain) -> Domain:
    """The domain's names, with none of its rules."""
    return domain._replace(
        actions={name: Action(name, action.parameters) for name, action in domain.actions.items()},
        axioms=tuple(axiom._replace(body=FALSE) for axiom in domain.axioms),
    )


def atoms_in(text: str) -> list[Atom]:
    return [Atom(name, tuple(args)) for name, *args in map(str.split, ATOM.findall(text.lower()))]


def values_in(text: str) -> dict[Atom, Number]:
    return {atoms_in(term)[0]: as_number(millionths(value)) for term, value in ENTRY.findall(text)}


class PddlGame:
    """The first observation is the problem itself. Reaching the goal earns 1."""

    def __init__(self, domain: Domain, problem: Problem) -> None:
        self._domain, self._problem = domain, problem
        self._interpreter = Interpreter(domain, problem)
        self._state = problem.init

    def reset(self) -> Feedback:
        self._state = self._problem.init
        return self._feedback(write_problem(signatures(self._domain), self._problem).strip())

    def step(self, command: str) -> Feedback:
        if command.strip() == LOOK:
            return self._feedback(_listed(FACTS, self._state))
        before, steps = self._state, atoms_in(command)
        if not ATOM.fullmatch(command.strip()) or why_refused(self._interpreter, steps[0], before):
            return self._feedback(REFUSAL)
        after = self._state = self._interpreter.apply(steps[0], before)
        lost = frozenset(atom for atom in before - after if atom.name != EQUALS)  # a new value says it all
        return self._feedback(f"{_listed(GAINED, after - before)}\n{_listed(LOST, lost)}")

    def _feedback(self, observation: str) -> Feedback:
        won = self._interpreter.holds(self._problem.goal, self._state)
        return Feedback(observation, float(won), won, won)


def _listed(label: str, atoms: State) -> str:
    return f"{label} {' '.join(map(str, sorted(atoms))) or 'nothing'}"
