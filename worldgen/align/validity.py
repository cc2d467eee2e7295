"""Whether a part of a rule is sound PDDL. A repair takes no other, however well it would fit the cases."""

from collections.abc import Mapping, Sequence

from worldgen.align.cases import Table
from worldgen.checks.pddl.logic import SymbolicState
from worldgen.checks.pddl.universe import Universe
from worldgen_planner import Atom, Domain
from worldgen_planner.model import (
    EQUALS,
    Action,
    Comparison,
    Effect,
    Formula,
    Junction,
    Not,
    Variable,
    all_of,
    literals,
)


def is_valid_condition(table: Table, scope: Sequence[Variable], formula: Formula) -> bool:
    """Whether each argument is a constant or a variable in scope, of the type that its predicate takes."""
    if isinstance(formula, Atom):
        return _is_well_typed(_with_kinds(table, formula), dict(scope), formula)
    if isinstance(formula, Comparison):
        return True  # it is made of well-typed terms
    if isinstance(formula, Not):
        return is_valid_condition(table, scope, formula.part)
    if isinstance(formula, Junction):
        return all(is_valid_condition(table, scope, part) for part in formula.parts)
    return is_valid_condition(table, (*scope, *formula.variables), formula.body)


def is_valid_effect(table: Table, parameters: Sequence[Variable], effect: Effect) -> bool:
    """Whether it is well typed, condition and all, and sets no derived or kind-level predicate."""
    scope = (*parameters, *effect.variables)
    return (
        all(axiom.name != effect.atom.name for axiom in table.domain.axioms)
        and effect.atom.name not in table.vocabulary.kind_level
        and _is_well_typed(table.domain, dict(scope), effect.atom)
        and is_valid_condition(table, scope, effect.condition)
    )


def contradiction(table: Table, action: Action, conditions: Sequence[Formula]) -> list[Formula]:
    """Some of the conditions that no state meets together, none of them needless. Empty if all can hold."""
    if not _are_contradictory(table, action, conditions):
        return []
    clash = list(conditions)
    for condition in conditions:
        rest = [other for other in clash if other != condition]
        if _are_contradictory(table, action, rest):
            clash = rest
    return clash


def _are_contradictory(table: Table, action: Action, conditions: Sequence[Formula]) -> bool:
    """Asks Z3, as `check` does, unless a case or the form of the conditions settles it."""
    precondition = all_of(*conditions)
    if table.truth(precondition).true:
        return False
    if all(_is_basic_literal(table.domain, condition) for condition in conditions):
        return any(Not(condition) in conditions for condition in conditions)
    domain = _with_kinds(table, precondition)
    universe = Universe(domain)
    args = [universe.unknown() for _ in action.parameters]
    allowed = SymbolicState(universe, domain).allows(action._replace(precondition=precondition), args)
    return universe.solve(allowed).verdict == "impossible"


def _is_basic_literal(domain: Domain, formula: Formula) -> bool:
    """Whether it is a literal that a state can make true or false at will."""
    atom = formula.part if isinstance(formula, Not) else formula
    return isinstance(atom, Atom) and atom.name not in (EQUALS, *(axiom.name for axiom in domain.axioms))


def _with_kinds(table: Table, condition: Formula) -> Domain:
    """The domain, with a constant for each kind that the condition names, as the learner will declare it."""
    domain, predicate = table.domain, table.vocabulary.kind_predicate
    kinds = {
        atom.args[1]: domain.predicates[predicate][1].types
        for atom, _ in literals(condition)
        if atom.name == predicate and not atom.args[1].startswith("?")
    }
    return domain._replace(constants={**kinds, **domain.constants}) if kinds else domain


def _is_well_typed(domain: Domain, scope: Mapping[str, tuple[str, ...]], atom: Atom) -> bool:
    slots = (Variable("?a"), Variable("?b")) if atom.name == EQUALS else domain.predicates[atom.name]
    return all(_fits(domain, scope, arg, slot) for arg, slot in zip(atom.args, slots, strict=True))


def _fits(domain: Domain, scope: Mapping[str, tuple[str, ...]], arg: str, slot: Variable) -> bool:
    """A variable may have any one of its types, while a constant has all of its own."""
    if arg in scope:
        return all(domain.supertypes(name).intersection(slot.types) for name in scope[arg])
    if arg in domain.constants:
        return not domain.supertypes(*domain.constants[arg]).isdisjoint(slot.types)
    return arg in domain.borrowed
