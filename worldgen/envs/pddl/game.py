"""Runs a task by its true domain, and tells the player only what is so and what changes."""

import re

from worldgen.envs.alfworld.game import Turn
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
    """The first observation is the problem itself, without its costs."""

    def __init__(self, domain: Domain, problem: Problem) -> None:
        self._domain, self._problem = domain, problem
        self._interpreter = Interpreter(domain, problem)
        self._state = problem.init

    def reset(self) -> Turn:
        self._state = self._problem.init
        shown = self._problem._replace(values={}, minimize_cost=False)
        return self._turn(write_problem(signatures(self._domain), shown).strip())

    def step(self, command: str) -> Turn:
        if command.strip() == LOOK:
            return self._turn(_listed(FACTS, self._state))
        before, steps = self._state, atoms_in(command)
        if not ATOM.fullmatch(command.strip()) or why_refused(self._interpreter, steps[0], before):
            return self._turn(REFUSAL)
        after = self._state = self._interpreter.apply(steps[0], before)
        return self._turn(f"{_listed(GAINED, after - before)}\n{_listed(LOST, before - after)}")

    def _turn(self, observation: str) -> Turn:
        return Turn(observation, (), self._interpreter.holds(self._problem.goal, self._state))


def _listed(label: str, atoms: State) -> str:
    return f"{label} {' '.join(map(str, sorted(atoms))) or 'nothing'}"
