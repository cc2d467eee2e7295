"""Numbers every name in a task, and hands it to the kernels as a program of queries and rules."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple, TypeAlias

from worldgen_ext.program import Program
from worldgen_planner.arithmetic import millionths
from worldgen_planner.model import (
    EQUALS,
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
    Operation,
    Problem,
    Quantified,
    Update,
    Variable,
    all_of,
    comparisons,
    objects_by_type,
)
from worldgen_planner.normal_form import normalise, operands
from worldgen_planner.numeric import amounts_needed, first_amounts, full_goal, terms_read
from worldgen_planner.strata import stratify

_SCALINGS = {"scale-up": "*", "scale-down": "/"}

_Scope: TypeAlias = Mapping[str, int]  # the variables in scope


class Compiled(NamedTuple):
    program: Program
    objects: list[str]
    predicates: list[str]
    schemas: list[str]


class _Condition(NamedTuple):
    joined: list[int]  # the atoms that must hold, which a query can look up
    tests: list[int]  # the other parts, which filter its answers
    in_state: int  # what is left to check in a state, given that the static atoms were joined


def compile_task(domain: Domain, problem: Problem) -> Compiled:
    """The domain must already count the totals that the problem reads."""
    return _Compiler(domain, problem).compile()


class _Compiler:
    def __init__(self, domain: Domain, problem: Problem) -> None:
        self.domain, self.problem = domain, problem
        self.strata = stratify(domain.axioms)
        self.kinds = {
            **dict.fromkeys(domain.predicates, "static"),
            **{_function(name): "static" for name in domain.functions},
            **{_function(name): "numeric" for name in sorted(domain.changing_functions())},
            **dict.fromkeys(domain.fluents(), "fluent"),
            **dict.fromkeys(self.strata, "derived"),
        }
        self.predicates = {name: number for number, name in enumerate(self.kinds)}
        self.objects = {name: number for number, name in enumerate({**domain.constants, **problem.objects})}
        self.members = objects_by_type(domain, problem)
        self.types: dict[tuple[str, ...], int] = {}
        self.program = Program(len(self.objects), list(self.kinds.values()))
        self.true = self.program.add_formula("and", [])

    def compile(self) -> Compiled:
        for action in self.domain.actions.values():
            self.schema(action, stratum=-1)
        for name, parameters, body in self.domain.axioms:
            head = Effect(Atom(name, tuple(parameter.name for parameter in parameters)))
            self.schema(Action(name, parameters, body, (head,)), self.strata[name])
        self.program.goal = self.formula(normalise(all_of(*full_goal(self.problem))), {})
        if self.problem.metric:
            direction, metric = self.problem.metric
            self.program.metric = self.expression(
                Operation("-", (metric,)) if direction == "maximize" else metric, {}
            )
        self.program.add_facts(self.problem.init, self.predicates, self.objects)
        if functions := {name: self.predicates[_function(name)] for name in self.domain.functions}:
            amounts = {
                term: amount for term, amount in first_amounts(self.problem).items() if term.name in functions
            }
            self.program.add_facts(amounts, functions, self.objects, list(amounts.values()))
        schemas = [*self.domain.actions, *(axiom.name for axiom in self.domain.axioms)]
        return Compiled(self.program, list(self.objects), list(self.predicates), schemas)

    def schema(self, action: Action, stratum: int) -> None:
        program = self.program
        parameters, scope = self.declare(action.parameters, {})
        has_values = [Comparison(">=", amount, amount) for amount in amounts_needed(action)]
        normalised = normalise(all_of(action.precondition, *has_values))
        precondition = self.condition(normalised, scope)
        cost = action.cost if self.problem.minimize_cost else (1,)
        fixed = sum(millionths(term) for term in cost if not isinstance(term, Atom))
        priced = [self.expression(term, scope) for term in cost if isinstance(term, Atom)]
        schema = program.add_schema(parameters, precondition.in_state, fixed, priced, stratum)
        compared = [terms_read(part) for part in operands(normalised, "and") if isinstance(part, Comparison)]
        needed = [self.expression(term, scope) for term in dict.fromkeys(chain(*compared))]

        groups: dict[tuple[tuple[Variable, ...], Formula], list[Effect | Update]] = {((), TRUE): []}
        for effect in list[Effect | Update]([*action.effects, *action.updates]):
            groups.setdefault((effect.variables, normalise(effect.condition)), []).append(effect)
        for index, ((over, when), effects) in enumerate(groups.items()):
            variables, inner = self.declare(over, scope)
            condition = self.condition(when, inner)
            query = program.add_query(variables, condition.joined, self.true)
            adds = self.change(schema, query, when, condition.in_state, effects, inner)
            if adds or index == 0:
                joined = [*precondition.joined, *priced, *needed, *condition.joined]
                test = program.add_formula("and", [*precondition.tests, *condition.tests])
                program.add_rule(
                    schema, program.add_query(parameters + variables, joined, test), adds, index == 0
                )

    def change(
        self,
        schema: int,
        query: int,
        when: Formula,
        condition: int,
        effects: Sequence[Effect | Update],
        scope: _Scope,
    ) -> list[int]:
        """Adds effects that share a condition. Returns the atoms that they may make true."""
        is_decided = -1
        if any(comparisons(when)):
            either = Junction("or", (_is_defined(when), when, normalise(when, positive=False)))
            is_decided = self.formula(either, scope)
        literals = [one.atom if one.value else Not(one.atom) for one in effects if isinstance(one, Effect)]
        numbers = [self.formula(literal, scope) for literal in literals]
        self.program.add_change(schema, query, condition, is_decided, numbers)
        adds = [
            number for number, literal in zip(numbers, literals, strict=True) if isinstance(literal, Atom)
        ]
        for update in effects:
            if isinstance(update, Update):
                amount, is_additive = _as_sum_or_assignment(update)
                target = self.expression(update.target, scope)
                self.program.add_update(schema, target, self.expression(amount, scope), is_additive)
                adds += [target] * (update.op == "assign")
        return adds

    def declare(self, variables: Sequence[Variable], outer: _Scope) -> tuple[list[int], _Scope]:
        for _, types in variables:
            if types not in self.types:
                members = {self.objects[name] for kind in types for name in self.members.get(kind, ())}
                self.types[types] = self.program.add_type(sorted(members))
        numbers = [self.program.add_variable(self.types[variable.types]) for variable in variables]
        return numbers, {**outer, **{item.name: at for item, at in zip(variables, numbers, strict=True)}}

    def condition(self, formula: Formula, scope: _Scope) -> _Condition:
        joined: list[int] = []
        tests: list[int] = []
        in_state: list[int] = []
        for part in operands(formula, "and"):
            number = self.formula(part, scope)
            is_joined = isinstance(part, Atom) and part.name != EQUALS
            (joined if is_joined else tests).append(number)
            if not (isinstance(part, Atom) and self.kinds.get(part.name) == "static"):
                in_state.append(number)
        return _Condition(joined, tests, self.program.add_formula("and", in_state))

    def formula(self, formula: Formula, scope: _Scope) -> int:
        add = self.program.add_formula
        if isinstance(formula, Atom | Not):
            atom = formula.part if isinstance(formula, Not) else formula
            assert isinstance(atom, Atom)
            if atom.name == EQUALS:
                return add("same" if atom is formula else "different", self.arguments(atom, scope))
            return add("atom" if atom is formula else "not atom", self.key(atom, scope))
        if isinstance(formula, Comparison):
            sides = [self.expression(formula.left, scope), self.expression(formula.right, scope)]
            if formula.op == "=":
                return add("and", [add(">=", sides), add(">=", sides[::-1])])
            return add(formula.op.replace("<", ">"), sides[::-1] if "<" in formula.op else sides)
        if isinstance(formula, Junction):
            return add(formula.op, [self.formula(part, scope) for part in formula.parts])
        variables, inner = self.declare(formula.variables, scope)
        if formula.op == "exists":
            joined, _, body = self.condition(formula.body, inner)
        else:  # Only the bindings that make the body's negated atoms true can make the body false.
            negated = [part.part for part in operands(formula.body, "or") if isinstance(part, Not)]
            joined = self.condition(Junction("and", tuple(negated)), inner).joined
            body = self.formula(formula.body, inner)
        return add(formula.op, [self.program.add_query(variables, joined, self.true), body])

    def expression(self, expression: Expression, scope: _Scope) -> int:
        if isinstance(expression, Atom):
            return self.formula(_as_predicate(expression), scope)
        if not isinstance(expression, Operation):
            return self.program.add_number(millionths(expression))
        op, parts = expression
        parts = (0, *parts) if op == "-" and len(parts) == 1 else parts
        return self.program.add_operation(op, [self.expression(part, scope) for part in parts])

    def key(self, atom: Atom, scope: _Scope) -> list[int]:
        return [self.predicates[atom.name], *self.arguments(atom, scope)]

    def arguments(self, atom: Atom, scope: _Scope) -> list[int]:
        objects = self.objects
        return [scope[arg] if arg in scope else objects[arg] for arg in atom.args]


def _function(name: str) -> str:
    """A function is also the predicate that it has a value, under a name that no other predicate can have."""
    return f"= {name}"


def _as_predicate(term: Atom) -> Atom:
    return Atom(_function(term.name), term.args)


def _as_sum_or_assignment(update: Update) -> tuple[Expression, bool]:
    """Returns the amount that the update adds or assigns, and whether it adds."""
    if update.op in _SCALINGS:
        return Operation(_SCALINGS[update.op], (update.target, update.amount)), False
    return Operation(
        "-", (update.amount,)
    ) if update.op == "decrease" else update.amount, update.op != "assign"


def _is_defined(formula: Formula) -> Formula:
    """Returns the condition that all the numbers in a normalised formula have values."""
    if isinstance(formula, Comparison):
        return Junction("and", tuple(Comparison(">=", side, side) for side in (formula.left, formula.right)))
    if isinstance(formula, Junction):
        return Junction("and", tuple(map(_is_defined, formula.parts)))
    if isinstance(formula, Quantified):
        return Quantified("forall", formula.variables, _is_defined(formula.body))
    return TRUE
