"""Lifting: from a ground atom that a step changed, to the effects over variables that would change it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from worldgen.align.cases import Case, Table
from worldgen.align.validity import is_valid_condition, is_valid_effect
from worldgen_planner import Atom, State
from worldgen_planner.model import TRUE, Action, Effect, Formula, Not, Variable
from worldgen_planner.reading.names import fresh_name

_MOST_CASES_LIFTED = 4  # of those that go wrong alike
_FORALL_VARIABLE = "?other"


def lifted_effects(table: Table, action: Action, errors: Mapping[int, State]) -> list[Effect]:
    """The valid effects that would each put right an atom of `errors`, which are by the index of a case."""
    alike: dict[frozenset[tuple[str, bool]], list[int]] = defaultdict(list)
    for index in sorted(errors, key=lambda index: len(errors[index])):
        after = table.cases[index].after or frozenset()
        predicates_and_values = frozenset((atom.name, atom in after) for atom in errors[index])
        alike[predicates_and_values].append(index)
    effects: list[Effect] = []
    for group in alike.values():
        for index in group[:_MOST_CASES_LIFTED]:
            for atom in sorted(errors[index]):
                effects += _effects_setting(table, action, table.cases[index], atom)
    return [effect for effect in dict.fromkeys(effects) if is_valid_effect(table, action.parameters, effect)]


def literals_about(table: Table, action: Action, variables: Sequence[Variable]) -> Iterator[Formula]:
    """The literals about one variable of a `forall`, alone or with one other variable or constant."""
    scope = (*action.parameters, *variables)
    terms = [*dict(scope), *table.domain.constants]
    for variable, _ in variables:
        arguments: list[tuple[str, ...]] = [(variable,)]
        for other in terms:
            if other != variable:
                arguments += [(variable, other), (other, variable)]
        for name, slots in table.domain.predicates.items():
            for args in arguments:
                if len(args) == len(slots) and is_valid_condition(table, scope, Atom(name, args)):
                    yield Atom(name, args)
                    yield Not(Atom(name, args))


def _effects_setting(table: Table, action: Action, case: Case, atom: Atom) -> Iterator[Effect]:
    """The effects that give the atom the value that it had after the step.

    An object that the step does not name becomes the variable of a `forall`: over all objects, or over
    those that share one fact with it, which may be a derived one.
    """
    names, value = table.names_in(case), atom in (case.after or ())
    for lifted in table.lift(atom, names):
        yield Effect(lifted, value)
    taken = {parameter.name for parameter in action.parameters}
    name = fresh_name(_FORALL_VARIABLE, taken) if _FORALL_VARIABLE in taken else _FORALL_VARIABLE
    for arg, slot in zip(atom.args, table.domain.predicates[atom.name], strict=True):
        if arg in case.step.args:
            continue
        variable, with_variable = Variable(name, slot.types), {**names, arg: [name]}
        facts = sorted(fact for fact in case.state if arg in fact.args)
        conditions = [lifted for fact in facts for lifted in table.lift(fact, with_variable)]
        conditions += _derived_atoms_about(table, action, variable)
        for lifted in table.lift(atom, with_variable):
            yield Effect(lifted, value, TRUE, (variable,))
            for condition in conditions:
                if is_valid_condition(table, (*action.parameters, variable), condition):
                    yield Effect(lifted, value, condition, (variable,))
                elif arg in case.objects:  # the condition takes a narrower type than the atom does
                    yield Effect(lifted, value, condition, (Variable(name, case.objects[arg]),))


def _derived_atoms_about(table: Table, action: Action, variable: Variable) -> list[Atom]:
    """A state lists no derived fact, so these cannot be lifted from it."""
    derived = {axiom.name for axiom in table.domain.axioms}
    literals = literals_about(table, action, [variable]) if derived else ()
    return [literal for literal in literals if isinstance(literal, Atom) and literal.name in derived]
