"""What PDDL means, computed straight from the formulas.

It is slow and shares no code with the kernels, so each is a check on the other. It needs no
grounding, and so works on any state of any task, however large.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import TypeAlias

from worldgen_planner.model import (
    EQUALS,
    Atom,
    Domain,
    Formula,
    Junction,
    Not,
    Number,
    Problem,
    Quantified,
    State,
    Step,
    Variable,
    conjuncts,
    free_variables,
    objects_by_type,
    substitute,
)
from worldgen_planner.strata import stratify

_Binding: TypeAlias = Mapping[str, str]
_Ranges: TypeAlias = Mapping[str, Mapping[str, None]]  # the objects that each open variable may be


class Interpreter:
    def __init__(self, domain: Domain, problem: Problem) -> None:
        self.domain = domain
        self.problem = problem
        self._members = objects_by_type(domain, problem)
        self._ranges: dict[tuple[str, ...], dict[str, None]] = {}
        self._strata = stratify(domain.axioms)
        self._latest: tuple[State, _Facts] | None = None

    def objects(self, types: tuple[str, ...]) -> Mapping[str, None]:
        """The objects of any of these types, as an ordered set."""
        if types not in self._ranges:
            self._ranges[types] = {name: None for kind in types for name in self._members.get(kind, ())}
        return self._ranges[types]

    def holds(self, formula: Formula, state: State) -> bool:
        return self._holds(formula, {}, self._facts(state))

    def unmet(self, formula: Formula, state: State) -> list[Formula]:
        """The conjuncts of a closed formula that are false."""
        return [part for part in conjuncts(formula) if not self.holds(part, state)]

    def witness(self, variables: Sequence[Variable], formula: Formula, state: State) -> _Binding | None:
        """Objects for the variables that make the formula hold, if there are any."""
        return next(self._solutions(variables, formula, {}, self._facts(state)), None)

    def precondition(self, step: Step) -> Formula:
        return substitute(self.domain.actions[step.name].precondition, self._arguments(step))

    def applicable(self, state: State) -> list[Step]:
        steps = {
            Atom(action.name, tuple(binding[parameter.name] for parameter in action.parameters))
            for action in self.domain.actions.values()
            for binding in self._solutions(action.parameters, action.precondition, {}, self._facts(state))
        }
        return sorted(step for step in steps if self.cost(step) is not None)

    def apply(self, step: Step, state: State) -> State:
        """The state after the step. Its precondition is not checked."""
        changed: dict[bool, set[Atom]] = {False: set(), True: set()}
        arguments, facts = self._arguments(step), self._facts(state)
        for effect in self.domain.actions[step.name].effects:
            for binding in self._solutions(effect.variables, effect.condition, arguments, facts):
                changed[effect.value].add(effect.atom.bind(binding))
        return (state - changed[False]) | changed[True]

    def cost(self, step: Step) -> Number | None:
        """None if the problem leaves it undefined, in which case the step cannot be taken."""
        if not self.problem.minimize_cost:
            return 1
        total: Number = 0
        for term in self.domain.actions[step.name].cost:
            value = (
                self.problem.values.get(term.bind(self._arguments(step))) if isinstance(term, Atom) else term
            )
            if value is None:
                return None
            total += value
        return total

    def _arguments(self, step: Step) -> _Binding:
        parameters = self.domain.actions[step.name].parameters
        return {parameter.name: arg for parameter, arg in zip(parameters, step.args, strict=True)}

    def _facts(self, state: State) -> "_Facts":
        """The state with its derived atoms."""
        latest = self._latest
        if latest is not None and (latest[0] is state or latest[0] == state):
            return latest[1]
        facts = _Facts(state)
        for stratum in sorted(set(self._strata.values())):
            while new := self._derived(stratum, facts) - facts.atoms:
                facts = _Facts(facts.atoms | new)
        self._latest = state, facts
        return facts

    def _derived(self, stratum: int, facts: "_Facts") -> set[Atom]:
        return {
            Atom(axiom.name, tuple(binding[parameter.name] for parameter in axiom.parameters))
            for axiom in self.domain.axioms
            if self._strata[axiom.name] == stratum
            for binding in self._solutions(axiom.parameters, axiom.body, {}, facts)
        }

    def _holds(self, formula: Formula, binding: _Binding, facts: "_Facts") -> bool:
        if isinstance(formula, Atom):
            atom = formula.bind(binding)
            return atom.args[0] == atom.args[1] if atom.name == EQUALS else atom in facts.atoms
        if isinstance(formula, Not):
            return not self._holds(formula.part, binding, facts)
        if isinstance(formula, Junction):
            combine = all if formula.op == "and" else any
            return combine(self._holds(part, binding, facts) for part in formula.parts)
        wanted = formula.op == "exists"
        cases = self._solutions(
            formula.variables, formula.body if wanted else Not(formula.body), binding, facts
        )
        return (next(cases, None) is not None) == wanted

    def _solutions(
        self, variables: Sequence[Variable], formula: Formula, binding: _Binding, facts: "_Facts"
    ) -> Iterator[_Binding]:
        """The ways to bind the variables so that the formula holds. Some may come twice."""
        ranges = {variable.name: self.objects(variable.types) for variable in variables}
        outer = {name: value for name, value in binding.items() if name not in ranges}
        for partial in self._match(formula, outer, ranges, facts):
            yield from _completions(partial, ranges, ranges)

    def _match(
        self, formula: Formula, binding: _Binding, ranges: _Ranges, facts: "_Facts"
    ) -> Iterable[_Binding]:
        """Binds what the formula needs, from the facts where it can and else by trying every object."""
        if isinstance(formula, Atom) and formula.name != EQUALS:
            return facts.matches(formula, binding, ranges)
        if isinstance(formula, Junction) and formula.op == "or":
            return (found for part in formula.parts for found in self._match(part, binding, ranges, facts))
        if isinstance(formula, Junction):
            partials, parts = [binding], conjuncts(formula)
            while parts and partials:
                part = min(parts, key=lambda part: _breadth(part, partials[0]))
                parts.remove(part)
                partials = [found for known in partials for found in self._match(part, known, ranges, facts)]
            return partials
        unbound = sorted(free_variables(formula) - binding.keys())
        if isinstance(formula, Quantified) and formula.op == "exists" and unbound:
            inner = {
                **ranges,
                **{variable.name: self.objects(variable.types) for variable in formula.variables},
            }
            names = [*unbound, *(variable.name for variable in formula.variables)]
            outer = {name: value for name, value in binding.items() if name not in names}
            found = (
                tuple(complete[name] for name in unbound)
                for partial in self._match(formula.body, outer, inner, facts)
                for complete in _completions(partial, names, inner)
            )
            return [{**binding, **dict(zip(unbound, values, strict=True))} for values in dict.fromkeys(found)]
        return (case for case in _completions(binding, unbound, ranges) if self._holds(formula, case, facts))


def _breadth(formula: Formula, binding: _Binding) -> tuple[int, int]:
    """Orders conjuncts: tests first, then atoms that share a bound variable, then the rest."""
    variables = free_variables(formula)
    unbound = len(variables - binding.keys())
    if isinstance(formula, Atom) and formula.name != EQUALS:
        return (0 if not unbound else 1 if unbound < len(formula.args) else 2), unbound
    return (3 if unbound else 0), unbound


def _completions(binding: _Binding, names: Iterable[str], ranges: _Ranges) -> Iterator[_Binding]:
    unbound = [name for name in names if name not in binding]
    for values in product(*(ranges[name] for name in unbound)):
        yield {**binding, **dict(zip(unbound, values, strict=True))}


class _Facts:
    """A set of atoms that can be asked for those with given arguments."""

    def __init__(self, atoms: frozenset[Atom]) -> None:
        self.atoms = atoms
        self._tables: dict[tuple[str, tuple[int, ...]], dict[tuple[str, ...], list[Atom]]] = {}

    def matches(self, pattern: Atom, binding: _Binding, ranges: _Ranges) -> Iterator[_Binding]:
        wanted = pattern.bind(binding)
        known = tuple(index for index, arg in enumerate(wanted.args) if arg[0] != "?")
        if len(known) == len(wanted.args):
            if wanted in self.atoms:
                yield binding
            return
        for atom in self._table(pattern.name, known).get(tuple(wanted.args[index] for index in known), ()):
            new = {arg: value for arg, value in zip(wanted.args, atom.args, strict=True) if arg[0] == "?"}
            if wanted.bind(new) == atom and all(value in ranges[name] for name, value in new.items()):
                yield {**binding, **new}

    def _table(self, name: str, positions: tuple[int, ...]) -> dict[tuple[str, ...], list[Atom]]:
        if (name, positions) not in self._tables:
            table: dict[tuple[str, ...], list[Atom]] = {}
            for atom in sorted(atom for atom in self.atoms if atom.name == name):
                table.setdefault(tuple(atom.args[index] for index in positions), []).append(atom)
            self._tables[name, positions] = table
        return self._tables[name, positions]
