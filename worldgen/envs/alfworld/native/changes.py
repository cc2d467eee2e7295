"""The effects that the official engine reports for a step, which are what its text goes by.

It reports an effect whose condition could ever hold, whether or not it holds now. It leaves out one
that restates the precondition, and does not offer a step that is left with none. That is why there
is no `go to` between two receptacles at one location.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import product

from worldgen_planner import Atom, GroundTask, Step
from worldgen_planner.model import (
    EQUALS,
    TRUE,
    Comparison,
    Formula,
    Junction,
    Not,
    Variable,
    conjuncts,
    objects_by_type,
)


class Changes:
    def __init__(self, task: GroundTask, negated: frozenset[str]) -> None:
        self._domain = domain = task.domain
        self._problem = task.problem
        self._task = task
        self._negated = negated
        self._fluents = domain.fluents()
        self._derived = {axiom.name for axiom in domain.axioms}
        self._preconditions = {
            name: _literals_about(action.precondition, {effect.atom.name for effect in action.effects})
            for name, action in domain.actions.items()
        }

    def of(self, step: Step) -> dict[Atom, bool]:
        """The value that each atom is said to take."""
        action = self._domain.actions[step.name]
        binding = {parameter.name: name for parameter, name in zip(action.parameters, step.args, strict=True)}
        required = {atom.bind(binding): value for atom, value in self._preconditions[step.name]}
        added, surely_added, deleted = [], [], []
        for effect in action.effects:
            for inner in self._bindings(effect.variables, binding) if effect.variables else (binding,):
                if effect.condition == TRUE or self._could_be(True, effect.condition, inner):
                    atom = effect.atom.bind(inner)
                    if effect.value:
                        added.append(atom)
                        if effect.condition == TRUE or not self._could_be(False, effect.condition, inner):
                            surely_added.append(atom)
                    elif required.get(atom, True):
                        deleted.append(atom)
        changes = {atom: True for atom in added if not required.get(atom)}
        for atom in deleted:
            # An atom that is never true is not reported. Finding that out is slow, and seldom shows.
            could_show = not changes or atom.name in self._negated
            if atom not in surely_added and (atom in required or not could_show or atom in self._reachable):
                changes[atom] = False
        return changes

    def _could_be(self, value: bool, formula: Formula, binding: Mapping[str, str]) -> bool:
        if isinstance(formula, Atom):
            atom = formula.bind(binding)
            if atom.name == EQUALS:
                return (atom.args[0] == atom.args[1]) == value
            if atom.name in self._fluents:
                return not value or atom in self._reachable
            return atom.name in self._derived or (atom in self._problem.init) == value
        if isinstance(formula, Not):
            return self._could_be(not value, formula.part, binding)
        if isinstance(formula, Comparison):
            return True
        combine = all if (formula.op in ("and", "forall")) == value else any
        if isinstance(formula, Junction):
            return combine(self._could_be(value, part, binding) for part in formula.parts)
        inner_bindings = self._bindings(formula.variables, binding)
        return combine(self._could_be(value, formula.body, inner) for inner in inner_bindings)

    def _bindings(
        self, variables: tuple[Variable, ...], outer: Mapping[str, str]
    ) -> Iterator[dict[str, str]]:
        ranges = [
            [name for type_name in each.types for name in self._members[type_name]] for each in variables
        ]
        for names in product(*ranges):
            yield {**outer, **{variable.name: name for variable, name in zip(variables, names, strict=True)}}

    @cached_property
    def _reachable(self) -> frozenset[Atom]:
        return frozenset(self._task.atoms)

    @cached_property
    def _members(self) -> dict[str, list[str]]:
        return objects_by_type(self._domain, self._problem)


def _literals_about(formula: Formula, predicates: set[str]) -> list[tuple[Atom, bool]]:
    signed = [(part.part, False) if isinstance(part, Not) else (part, True) for part in conjuncts(formula)]
    return [(atom, value) for atom, value in signed if isinstance(atom, Atom) and atom.name in predicates]
