"""Domains, problems and plans as plain immutable values. Every name is in lower case.

These are named tuples because `dataclasses` takes longer to import than a small task takes to solve.
No two kinds of formula or expression look alike as tuples, so tuple equality tells them apart.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Literal, NamedTuple, TypeAlias

from worldgen_planner.tuples import unpacks_first

ROOT_TYPE = "object"
EQUALS = "="

Number: TypeAlias = int | float


class Atom(NamedTuple):
    """A predicate or function with its arguments: objects, or variables that begin with `?`."""

    name: str
    args: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"({' '.join((self.name, *self.args))})"

    def bind(self, binding: Mapping[str, str]) -> "Atom":
        return Atom(self.name, tuple([binding.get(arg, arg) for arg in self.args]))


class Variable(NamedTuple):
    name: str
    types: tuple[str, ...] = (ROOT_TYPE,)  # several for `either`


class Operation(NamedTuple):
    op: str  # + - * or /, applied from left to right; - with one part negates it
    parts: tuple["Expression", ...]


Expression: TypeAlias = Number | Atom | Operation


class Comparison(NamedTuple):
    """If a side is undefined, neither the comparison nor its negation holds."""

    op: str  # < <= = >= or >
    left: Expression
    right: Expression


class Not(NamedTuple):
    part: "Formula"


class Junction(NamedTuple):
    op: Literal["and", "or"]
    parts: tuple["Formula", ...]


class Quantified(NamedTuple):
    op: Literal["forall", "exists"]
    variables: tuple[Variable, ...]
    body: "Formula"


Formula: TypeAlias = Atom | Comparison | Not | Junction | Quantified
# The atoms that are true, without the derived ones, and an entry for each number: see `arithmetic`.
State: TypeAlias = frozenset[Atom]
Step: TypeAlias = Atom  # an action's name with objects for its parameters

TRUE = Junction("and", ())
FALSE = Junction("or", ())
TOTAL_COST = Atom("total-cost")
TOTAL_TIME = Atom("total-time")


class Effect(NamedTuple):
    """For all `variables` that meet `condition`, `atom` becomes `value`. An add beats a delete."""

    atom: Atom
    value: bool = True
    condition: Formula = TRUE
    variables: tuple[Variable, ...] = ()


class Update(NamedTuple):
    """For all `variables` that meet `condition`, `target` changes by `amount`, as it was before the step.

    Increases and decreases of one target add up. Any other updates of one target must agree on the result.
    """

    op: str  # assign, increase, decrease, scale-up or scale-down
    target: Atom
    amount: Expression
    condition: Formula = TRUE
    variables: tuple[Variable, ...] = ()


@unpacks_first(5)
class Action(NamedTuple):
    name: str
    parameters: tuple[Variable, ...] = ()
    precondition: Formula = TRUE
    effects: tuple[Effect, ...] = ()
    cost: tuple[Number | Atom, ...] = ()  # summed; an atom is a function that the problem defines
    updates: tuple[Update, ...] = ()


class Axiom(NamedTuple):
    """One rule for the derived predicate `name`."""

    name: str
    parameters: tuple[Variable, ...]
    body: Formula


class Domain(NamedTuple):
    name: str
    types: Mapping[str, tuple[str, ...]]  # each type's parents; the root type is not listed
    constants: Mapping[str, tuple[str, ...]]  # each constant's types
    predicates: Mapping[str, tuple[Variable, ...]]
    functions: Mapping[str, tuple[Variable, ...]]  # with total-cost only if it is more than action costs
    actions: Mapping[str, Action]
    axioms: tuple[Axiom, ...] = ()
    borrowed: frozenset[str] = frozenset()  # objects that it names but leaves to each problem to declare

    def supertypes(self, *names: str) -> set[str]:
        """The given types and all their ancestors."""
        found, pending = {ROOT_TYPE}, list(names)
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending += self.types.get(name, ())
        return found

    def fluents(self) -> set[str]:
        """The predicates that some action changes."""
        return {effect.atom.name for action in self.actions.values() for effect in action.effects}

    def changing_functions(self) -> set[str]:
        return {update.target.name for action in self.actions.values() for update in action.updates}


class Metric(NamedTuple):
    """What a plan is judged by: the value of the expression in its last state."""

    direction: Literal["minimize", "maximize"]
    expression: Expression


@unpacks_first(7)
class Problem(NamedTuple):
    name: str
    domain: str
    objects: Mapping[str, tuple[str, ...]]  # each object's types; the domain's constants are not listed
    init: State
    goal: Formula
    values: Mapping[Atom, Number] = {}  # of the functions that no action changes, unless a state has its own
    minimize_cost: bool = False  # by the actions' costs; otherwise every action costs 1
    metric: Metric | None = None  # any other metric


def objects_by_type(domain: Domain, problem: Problem) -> dict[str, list[str]]:
    """The constants and objects of each type, those of its subtypes included."""
    members: dict[str, list[str]] = {name: [] for name in (ROOT_TYPE, *domain.types)}
    homes: dict[tuple[str, ...], list[list[str]]] = {}  # the lists that an object of these types is in
    for name, types in {**domain.constants, **problem.objects}.items():
        if types not in homes:
            homes[types] = [members.setdefault(kind, []) for kind in domain.supertypes(*types)]
        for listed in homes[types]:
            listed.append(name)
    return members


def conjuncts(formula: Formula) -> list[Formula]:
    """The parts that must all hold, with nested `and` flattened."""
    if isinstance(formula, Junction) and formula.op == "and":
        return [inner for part in formula.parts for inner in conjuncts(part)]
    return [formula]


def all_of(*formulas: Formula) -> Formula:
    parts = [part for formula in formulas for part in conjuncts(formula)]
    return parts[0] if len(parts) == 1 else Junction("and", tuple(parts))


def literals(formula: Formula, positive: bool = True) -> Iterator[tuple[Atom, bool]]:
    """Each atom in the formula, and whether it stands under an even number of negations."""
    if isinstance(formula, Atom):
        yield formula, positive
    elif isinstance(formula, Not):
        yield from literals(formula.part, not positive)
    elif isinstance(formula, Junction):
        for part in formula.parts:
            yield from literals(part, positive)
    elif isinstance(formula, Quantified):
        yield from literals(formula.body, positive)


def comparisons(formula: Formula) -> Iterator[Comparison]:
    if isinstance(formula, Comparison):
        yield formula
    elif isinstance(formula, Not):
        yield from comparisons(formula.part)
    elif isinstance(formula, Junction):
        for part in formula.parts:
            yield from comparisons(part)
    elif isinstance(formula, Quantified):
        yield from comparisons(formula.body)


def terms(expression: Expression) -> list[Atom]:
    """The functions in the expression, with their arguments."""
    if isinstance(expression, Operation):
        return [term for part in expression.parts for term in terms(part)]
    return [expression] if isinstance(expression, Atom) else []


def map_terms(expression: Expression, change: Callable[[Atom], Expression]) -> Expression:
    if isinstance(expression, Operation):
        return Operation(expression.op, tuple(map_terms(part, change) for part in expression.parts))
    return change(expression) if isinstance(expression, Atom) else expression


def bind(expression: Expression, binding: Mapping[str, str]) -> Expression:
    return map_terms(expression, lambda term: term.bind(binding))


def free_variables(formula: Formula) -> set[str]:
    if isinstance(formula, Atom):
        return {arg for arg in formula.args if arg[0] == "?"}
    if isinstance(formula, Comparison):
        return {name for term in terms(formula.left) + terms(formula.right) for name in free_variables(term)}
    if isinstance(formula, Not):
        return free_variables(formula.part)
    if isinstance(formula, Junction):
        return {name for part in formula.parts for name in free_variables(part)}
    return free_variables(formula.body) - {variable.name for variable in formula.variables}


def substitute(formula: Formula, binding: Mapping[str, str]) -> Formula:
    """Replaces free variables by objects."""
    if isinstance(formula, Atom):
        return formula.bind(binding)
    if isinstance(formula, Comparison):
        return Comparison(formula.op, bind(formula.left, binding), bind(formula.right, binding))
    if isinstance(formula, Not):
        return Not(substitute(formula.part, binding))
    if isinstance(formula, Junction):
        return Junction(formula.op, tuple(substitute(part, binding) for part in formula.parts))
    bound = {variable.name for variable in formula.variables}
    free = {name: value for name, value in binding.items() if name not in bound}
    return formula._replace(body=substitute(formula.body, free))
