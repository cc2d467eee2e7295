"""What PDDL means, computed straight from the formulas.

It is slow and shares no code with the kernels, so each is a check on the other. It needs no
grounding, and so works on any state of any task, however large.
"""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import product

from worldgen_planner.arithmetic import (
    Millionths,
    Undefined,
    as_number,
    calculate,
    evaluate,
    in_range,
    millionths,
    with_amounts,
)
from worldgen_planner.facts import Binding, Facts, Ranges
from worldgen_planner.model import (
    EQUALS,
    Atom,
    Comparison,
    Domain,
    Effect,
    Expression,
    Formula,
    Junction,
    Not,
    Number,
    Problem,
    Quantified,
    State,
    Step,
    Update,
    Variable,
    bind,
    comparisons,
    conjuncts,
    free_variables,
    objects_by_type,
    substitute,
)
from worldgen_planner.numeric import with_totals
from worldgen_planner.strata import stratify

_COMPARE: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}
_SCALINGS = {"scale-up": "*", "scale-down": "/"}
_SIGNS = {"increase": 1, "decrease": -1}


class Interpreter:
    def __init__(self, domain: Domain, problem: Problem) -> None:
        self.domain = with_totals(domain, problem)
        self.problem = problem
        self._members = objects_by_type(domain, problem)
        self._ranges: dict[tuple[str, ...], dict[str, None]] = {}
        self._strata = stratify(domain.axioms)
        self._latest: tuple[State, Facts] | None = None

    def objects(self, types: tuple[str, ...]) -> Mapping[str, None]:
        """The objects of any of these types, as an ordered set."""
        if types not in self._ranges:
            self._ranges[types] = {name: None for kind in types for name in self._members.get(kind, ())}
        return self._ranges[types]

    def holds(self, formula: Formula, state: State) -> bool:
        return self._holds(formula, {}, self._facts(state))

    def value(self, expression: Expression, state: State) -> Number:
        """Raises Undefined, which says why the expression has no value."""
        return as_number(self._evaluate(expression, {}, self._facts(state)))

    def unmet(self, formula: Formula, state: State) -> list[Formula]:
        """The conjuncts of a closed formula that are false."""
        return [part for part in conjuncts(formula) if not self.holds(part, state)]

    def witness(self, variables: Sequence[Variable], formula: Formula, state: State) -> Binding | None:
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
        priced = (step for step in steps if self.cost(step) is not None)
        return sorted(step for step in priced if not self.why_undefined(step, state))

    def why_undefined(self, step: Step, state: State) -> str:
        """Why the step's effects cannot be worked out, which makes it inapplicable; or nothing."""
        action, arguments, facts = self.domain.actions[step.name], self._arguments(step), self._facts(state)
        try:
            for effect in action.effects:
                self._check_decided(effect, arguments, facts)
            self._updated(action.updates, arguments, facts)
        except Undefined as reason:
            return str(reason)
        return ""

    def apply(self, step: Step, state: State) -> State:
        """The state after the step. Its precondition is not checked. Raises Undefined."""
        changed: dict[bool, set[Atom]] = {False: set(), True: set()}
        arguments, facts = self._arguments(step), self._facts(state)
        action = self.domain.actions[step.name]
        for effect in action.effects:
            for binding in self._solutions(effect.variables, effect.condition, arguments, facts):
                changed[effect.value].add(effect.atom.bind(binding))
        amounts = self._updated(action.updates, arguments, facts)
        return with_amounts((state - changed[False]) | changed[True], amounts)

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

    def _updated(self, updates: Sequence[Update], arguments: Binding, facts: Facts) -> dict[Atom, Millionths]:
        """The new value of each function that the updates change."""
        shifted: dict[Atom, Millionths] = {}
        replaced: dict[Atom, Millionths] = {}
        for update in updates:
            self._check_decided(update, arguments, facts)
            found = self._solutions(update.variables, update.condition, arguments, facts)
            for binding in {tuple(sorted(one.items())): one for one in found}.values():
                target, amount = update.target.bind(binding), self._evaluate(update.amount, binding, facts)
                if update.op in _SIGNS:
                    before = shifted.get(target, self._evaluate(target, {}, facts))
                    shifted[target] = before + _SIGNS[update.op] * amount
                    continue
                if update.op in _SCALINGS:
                    amount = calculate(_SCALINGS[update.op], self._evaluate(target, {}, facts), amount)
                if replaced.setdefault(target, amount) != amount:
                    raise Undefined(f"it gives {target} two values")
        if both := shifted.keys() & replaced.keys():
            raise Undefined(f"it both sets {min(both)} and adds to it")
        return {**replaced, **{target: in_range(amount) for target, amount in shifted.items()}}

    def _check_decided(self, effect: Effect | Update, arguments: Binding, facts: Facts) -> None:
        """Raises Undefined if an undefined number leaves it open whether the effect happens."""
        if not any(comparisons(effect.condition)):
            return
        for binding in self._solutions(effect.variables, effect.condition, arguments, facts.opposite):
            if not self._holds(effect.condition, binding, facts):
                for comparison in comparisons(substitute(effect.condition, binding)):
                    self._evaluate(comparison.left, {}, facts)
                    self._evaluate(comparison.right, {}, facts)
                raise Undefined("the condition of an effect is undefined")

    def _evaluate(self, expression: Expression, binding: Binding, facts: Facts) -> Millionths:
        def value_of(term: Atom) -> Millionths | None:
            if term in facts.amounts:
                return facts.amounts[term]
            return millionths(self.problem.values[term]) if term in self.problem.values else None

        return evaluate(bind(expression, binding), value_of)

    def _compares(self, comparison: Comparison, binding: Binding, facts: Facts) -> bool:
        op, left, right = comparison
        try:
            return _COMPARE[op](self._evaluate(left, binding, facts), self._evaluate(right, binding, facts))
        except Undefined:
            return facts.undefined_holds

    def _arguments(self, step: Step) -> Binding:
        parameters = self.domain.actions[step.name].parameters
        return {parameter.name: arg for parameter, arg in zip(parameters, step.args, strict=True)}

    def _facts(self, state: State) -> Facts:
        """The state with its derived atoms."""
        latest = self._latest
        if latest is not None and (latest[0] is state or latest[0] == state):
            return latest[1]
        facts = Facts(state)
        for stratum in sorted(set(self._strata.values())):
            while new := self._derived(stratum, facts) - facts.atoms:
                facts = Facts(facts.atoms | new)
        self._latest = state, facts
        return facts

    def _derived(self, stratum: int, facts: Facts) -> set[Atom]:
        return {
            Atom(axiom.name, tuple(binding[parameter.name] for parameter in axiom.parameters))
            for axiom in self.domain.axioms
            if self._strata[axiom.name] == stratum
            for binding in self._solutions(axiom.parameters, axiom.body, {}, facts)
        }

    def _holds(self, formula: Formula, binding: Binding, facts: Facts) -> bool:
        if isinstance(formula, Atom):
            atom = formula.bind(binding)
            return atom.args[0] == atom.args[1] if atom.name == EQUALS else atom in facts.atoms
        if isinstance(formula, Not):
            return not self._holds(formula.part, binding, facts.opposite)
        if isinstance(formula, Comparison):
            return self._compares(formula, binding, facts)
        if isinstance(formula, Junction):
            combine = all if formula.op == "and" else any
            return combine(self._holds(part, binding, facts) for part in formula.parts)
        if formula.op == "exists":
            return next(self._solutions(formula.variables, formula.body, binding, facts), None) is not None
        exceptions = self._solutions(formula.variables, Not(formula.body), binding, facts.opposite)
        return next(exceptions, None) is None

    def _solutions(
        self, variables: Sequence[Variable], formula: Formula, binding: Binding, facts: Facts
    ) -> Iterator[Binding]:
        """The ways to bind the variables so that the formula holds. Some may come twice."""
        ranges = {variable.name: self.objects(variable.types) for variable in variables}
        outer = {name: value for name, value in binding.items() if name not in ranges}
        for partial in self._match(formula, outer, ranges, facts):
            yield from _completions(partial, ranges, ranges)

    def _match(self, formula: Formula, binding: Binding, ranges: Ranges, facts: Facts) -> Iterable[Binding]:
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


def _breadth(formula: Formula, binding: Binding) -> tuple[int, int]:
    """Orders conjuncts: tests first, then atoms that share a bound variable, then the rest."""
    variables = free_variables(formula)
    unbound = len(variables - binding.keys())
    if isinstance(formula, Atom) and formula.name != EQUALS:
        return (0 if not unbound else 1 if unbound < len(formula.args) else 2), unbound
    return (3 if unbound else 0), unbound


def _completions(binding: Binding, names: Iterable[str], ranges: Ranges) -> Iterator[Binding]:
    unbound = [name for name in names if name not in binding]
    for values in product(*(ranges[name] for name in unbound)):
        yield {**binding, **dict(zip(unbound, values, strict=True))}
