"""Writes PDDL that reads back the same. For other tools, pass the task through `portable` first."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from worldgen_planner.arithmetic import amounts_in, entry
from worldgen_planner.model import (
    EQUALS,
    ROOT_TYPE,
    TOTAL_COST,
    TOTAL_TIME,
    TRUE,
    Action,
    Atom,
    Comparison,
    Domain,
    Effect,
    Expression,
    Formula,
    Junction,
    Not,
    Number,
    Operation,
    Problem,
    Step,
    Update,
    Variable,
)
from worldgen_planner.numeric import conditions, has_numbers, totals_read


def write_domain(domain: Domain, problem: Problem | None = None, *, numeric_fluents: bool = False) -> str:
    """With a problem, the requirements also cover its goal and metric.

    `numeric_fluents` declares that requirement. The pddl library insists on it for cost functions, and
    Fast Downward refuses it.
    """
    typed = bool(domain.types)
    functions = {"total-cost": (), **domain.functions} if _has_costs(domain, problem) else domain.functions
    requirements = dict.fromkeys(_requirements(domain, problem) + [":numeric-fluents"] * numeric_fluents)
    lines = [
        f"(define (domain {domain.name})",
        f"  (:requirements {' '.join(requirements)})",
        *_section(":types", _declarations(domain.types, typed)),
        *_section(":constants", _declarations(domain.constants, typed)),
        *_section(":predicates", [_signature(*item) for item in domain.predicates.items()]),
        *_section(":functions", [f"{_signature(*item)} - number" for item in functions.items()]),
        *(
            f"  (:derived {_signature(axiom.name, axiom.parameters)}\n    {write_formula(axiom.body)})"
            for axiom in domain.axioms
        ),
        *map(_action, domain.actions.values()),
    ]
    return "\n".join(lines) + ")\n"


def write_problem(domain: Domain, problem: Problem) -> str:
    amounts = amounts_in(problem.init)
    static = sorted(item for item in problem.values.items() if item[0] not in amounts)
    values = [f"(= {term} {write_number(value)})" for term, value in static]
    costs = ["(= (total-cost) 0)"] * (_has_costs(domain, problem) and TOTAL_COST not in amounts)
    implicit = {entry(TOTAL_TIME, 0)} if TOTAL_TIME.name not in domain.functions else set()
    metric = problem.metric
    needs = sorted(set(_formula_requirements(problem.goal)))
    lines = [
        f"(define (problem {problem.name})",
        f"  (:domain {domain.name})",
        *([f"  (:requirements {' '.join(_requirements(domain, problem))})"] if needs else []),
        *_section(":objects", _declarations(problem.objects, bool(domain.types))),
        *(_section(":init", [*map(str, sorted(problem.init - implicit)), *values, *costs]) or ["  (:init)"]),
        f"  (:goal {write_formula(problem.goal)})",
        *["  (:metric minimize (total-cost))"] * problem.minimize_cost,
        *([f"  (:metric {metric.direction} {write_expression(metric.expression)})"] if metric else []),
    ]
    return "\n".join(lines) + ")\n"


def write_plan(plan: Iterable[Step], cost: Number) -> str:
    return "".join(f"{step}\n" for step in plan) + f"; cost = {write_number(cost)}\n"


def write_number(number: Number) -> str:
    digits = 9 if abs(number) < 1e6 else 6 if abs(number) < 1e9 else 3  # the rest of a float is noise
    return f"{number:.{digits}f}".rstrip("0").rstrip(".")


def write_expression(expression: Expression) -> str:
    if isinstance(expression, Operation):
        return f"({' '.join([expression.op, *map(write_expression, expression.parts)])})"
    return str(expression) if isinstance(expression, Atom) else write_number(expression)


def write_formula(formula: Formula) -> str:
    if isinstance(formula, Atom):
        return str(formula)
    if isinstance(formula, Comparison):
        return f"({formula.op} {write_expression(formula.left)} {write_expression(formula.right)})"
    if isinstance(formula, Not):
        return f"(not {write_formula(formula.part)})"
    if isinstance(formula, Junction):
        return f"({' '.join([formula.op, *map(write_formula, formula.parts)])})"
    return f"({formula.op} ({_variables(formula.variables)}) {write_formula(formula.body)})"


def _action(action: Action) -> str:
    effects = [
        *map(write_effect, action.effects),
        *map(write_effect, action.updates),
        *(f"(increase (total-cost) {write_expression(term)})" for term in action.cost),
    ]
    return (
        f"  (:action {action.name}\n"
        f"    :parameters ({_variables(action.parameters)})\n"
        f"    :precondition {write_formula(action.precondition)}\n"
        f"    :effect ({' '.join(['and', *effects])}))"
    )


def write_effect(effect: Effect | Update) -> str:
    if isinstance(effect, Update):
        text = f"({effect.op} {effect.target} {write_expression(effect.amount)})"
    else:
        text = write_formula(effect.atom if effect.value else Not(effect.atom))
    if effect.condition != TRUE:
        text = f"(when {write_formula(effect.condition)} {text})"
    return f"(forall ({_variables(effect.variables)}) {text})" if effect.variables else text


def _section(keyword: str, entries: Sequence[str]) -> list[str]:
    return ["\n    ".join([f"  ({keyword}", *entries]) + ")"] if entries else []


def _declarations(names: Mapping[str, tuple[str, ...]], typed: bool) -> list[str]:
    """A name with several types or parents is declared once for each."""
    pairs = [(name, kind) for name, kinds in names.items() for kind in kinds]
    return [
        " ".join(name for name, _ in run) + f" - {kind}" * typed
        for kind, run in groupby(pairs, key=lambda pair: pair[1])
    ]


def _signature(name: str, parameters: Sequence[Variable]) -> str:
    return f"({name} {_variables(parameters)})" if parameters else f"({name})"


def _variables(variables: Sequence[Variable]) -> str:
    if all(variable.types == (ROOT_TYPE,) for variable in variables):
        return " ".join(variable.name for variable in variables)
    return " ".join(
        f"{name} - {types[0] if len(types) == 1 else '(either ' + ' '.join(types) + ')'}"
        for name, types in variables
    )


def _has_costs(domain: Domain, problem: Problem | None) -> bool:
    priced = any(action.cost for action in domain.actions.values())
    if priced or (problem is not None and (problem.minimize_cost or TOTAL_COST in totals_read(problem))):
        return TOTAL_COST.name not in domain.functions
    return bool(domain.functions) and not has_numbers(domain, problem)


def _requirements(domain: Domain, problem: Problem | None) -> list[str]:
    effects: list[Effect | Update] = []
    for action in domain.actions.values():
        effects += [*action.effects, *action.updates]
    used = {
        ":typing": bool(domain.types),
        **{need: True for formula in conditions(domain, problem) for need in _formula_requirements(formula)},
        ":conditional-effects": any(effect.variables or effect.condition != TRUE for effect in effects),
        ":derived-predicates": bool(domain.axioms),
        ":action-costs": _has_costs(domain, problem),
        ":numeric-fluents": has_numbers(domain, problem),
    }
    return [":strips", *(requirement for requirement, needed in used.items() if needed)]


def _formula_requirements(formula: Formula) -> Iterator[str]:
    if isinstance(formula, Atom):
        if formula.name == EQUALS:
            yield ":equality"
    elif isinstance(formula, Comparison):
        yield ":numeric-fluents"
    elif isinstance(formula, Not):
        yield ":negative-preconditions"
        if not isinstance(formula.part, Atom):
            yield ":disjunctive-preconditions"
        yield from _formula_requirements(formula.part)
    elif isinstance(formula, Junction):
        if formula.op == "or":
            yield ":disjunctive-preconditions"
        for part in formula.parts:
            yield from _formula_requirements(part)
    else:
        yield ":universal-preconditions" if formula.op == "forall" else ":existential-preconditions"
        yield from _formula_requirements(formula.body)
