"""What experience has left open about each action, as situations in which to try it."""

from collections.abc import Iterator
from itertools import combinations, product
from typing import NamedTuple

from worldgen.align.cases import Cases, Table
from worldgen.align.learner import Learner
from worldgen.align.options import negated
from worldgen_planner import Atom
from worldgen_planner.model import Action, Formula, Junction, Not, all_of, conjuncts, free_variables, literals

_NEAR_MISSES = 2
_NEW_KINDS = 6
_MOST_ATOMS_VARIED = 5
_ROUNDS = 4  # of a search that may have failed for another reason, such as the wrong thing


class Question(NamedTuple):
    """Does the action work in this situation?"""

    action: str
    situation: Formula
    needed: int = 1  # the number of trials that settle it
    varied: tuple[str, ...] = ()  # it is asked anew for each kind that these parameters take
    detour: int = 0  # it is as urgent as one that is this many steps further away
    unknown: Atom | None = None  # a kind-level atom of which nothing may be known yet
    is_search: bool = False  # for any way at all to make the action work


def open_questions(learner: Learner, *, stuck: bool, survey: bool) -> Iterator[Question]:
    """The long searches are made only when the agent is `stuck`: its world knows no way to do the task."""
    for name, table in learner.tables.items():
        action = learner.domain.actions[name]
        if table.worked:
            yield from _is_a_condition_missing(table, action)
            for condition in conjuncts(action.precondition):
                yield from _is_it_needed(table, action, condition)
            yield from _which_kinds_allow_it(table, action, survey)
        else:
            has_rule = conjuncts(table.action.precondition)
            searches = _near_the_rule(table, stuck) if has_rule else _without_a_rule(table, learner, stuck)
            yield from (question._replace(is_search=True) for question in searches)


def trials(table: Table, question: Question, kinds: tuple[str, ...]) -> Cases:
    """Returns the cases that bear on the question, for these kinds of its varied parameters."""
    true, false = table.truth(question.situation)
    cases = table.everything & ~false if question.is_search else true
    for parameter, kind in zip(question.varied, kinds, strict=True):
        cases &= table.truth(Atom(table.vocabulary.kind_predicate, (parameter, kind))).true
    return 0 if question.unknown else cases


def _is_a_condition_missing(table: Table, action: Action) -> Iterator[Question]:
    """Tries the action with each other literal beside its precondition."""
    conditions = conjuncts(action.precondition)
    for literal in _other_literals(table, conditions):
        yield Question(action.name, all_of(*conditions, literal))


def _is_it_needed(table: Table, action: Action, condition: Formula) -> Iterator[Question]:
    """Tries near misses: all the conditions hold but this one."""
    name, conditions = action.name, conjuncts(action.precondition)
    near_miss = _near_miss(conditions, condition)
    yield Question(name, near_miss, _NEAR_MISSES)

    varied = _kinds_named(table, condition)
    given = conjuncts(table.action.precondition)
    if given and condition not in given:  # it is new, and may be needed only at times or for some kinds
        for literal in _other_literals(table, conditions):
            yield Question(name, all_of(near_miss, literal), detour=1)
        varied = tuple(sorted(free_variables(condition))) or _parameters(action)
    for parameter in varied:
        yield Question(name, near_miss, varied=(parameter,), detour=2)

    rest = [other for other in conditions if other != condition]
    disjuncts = condition.parts if isinstance(condition, Junction) else ()
    for disjunct in disjuncts:  # is each enough by itself?
        not_the_others = [negated(other) for other in disjuncts if other != disjunct]
        yield Question(name, all_of(*rest, disjunct, *not_the_others), _NEAR_MISSES)


def _which_kinds_allow_it(table: Table, action: Action, survey: bool) -> Iterator[Question]:
    """Tries unknown kinds, for each kind-level atom that held whenever the action worked."""
    for atom in table.over_parameters(table.vocabulary.kind_level):
        if table.truth(atom).true & table.worked == table.worked:
            is_surveyed = survey and len(atom.args) == 1 and atom in conjuncts(action.precondition)
            varied = atom.args if is_surveyed else ()
            yield Question(action.name, action.precondition, _NEW_KINDS, varied, detour=3, unknown=atom)


def _near_the_rule(table: Table, stuck: bool) -> Iterator[Question]:
    """Searches outward from the given rule: one condition more, one reversed, and then several changes."""
    name, conditions = table.action.name, conjuncts(table.action.precondition)
    yield Question(name, all_of(*conditions), _ROUNDS)
    if not stuck:
        return
    others = [literal for literal in _other_literals(table, conditions) if not _is_kind_level(table, literal)]
    relations = [atom for atom in others if isinstance(atom, Atom) and len(atom.args) > 1]
    for literal in others:
        yield Question(name, all_of(*conditions, literal), _ROUNDS, detour=1)
    for pair in combinations(others, 2):
        yield Question(name, all_of(*conditions, *pair), detour=6)
    for condition in conditions:
        if _is_kind_level(table, condition):
            continue
        near_miss = _near_miss(conditions, condition)
        yield Question(name, near_miss, _ROUNDS, _kinds_named(table, condition), detour=2)
        for literal in others:
            yield Question(name, all_of(near_miss, literal), 2, detour=4)
        # The arguments may have to be related in another way, as "inside it" in place of "in the hand".
        for relation, literal in product(relations, others):
            yield Question(name, all_of(near_miss, relation, literal), 2, detour=5)


def _without_a_rule(table: Table, learner: Learner, stuck: bool) -> Iterator[Question]:
    """Searches where facts hold of the action's arguments, and then where similar actions work."""
    name, parameters = table.action.name, _parameters(table.action)
    atoms = [atom for atom in table.over_parameters(table.vocabulary.declarations.predicates) if atom.args]
    if len(parameters) <= 1:
        both_signs: list[list[Formula]] = [[atom, Not(atom)] for atom in atoms[:_MOST_ATOMS_VARIED]]
        for chosen in product(*both_signs):
            negations = sum(isinstance(literal, Not) for literal in chosen)
            yield Question(name, all_of(*chosen), _ROUNDS, detour=negations)
        return
    for left, right in combinations([atom for atom in atoms if not _is_kind_level(table, atom)], 2):
        if {*left.args, *right.args} == set(parameters):
            yield Question(name, all_of(left, right), 3 * _ROUNDS)
    if not stuck:
        return
    fluents = learner.domain.fluents()
    for similar in learner.domain.actions.values():
        if similar.parameters == table.action.parameters and learner.tables[similar.name].worked:
            needs = [part for part in conjuncts(similar.precondition) if isinstance(part, Atom)]
            if changing := sorted(atom for atom in needs if atom.name in fluents):
                yield Question(name, all_of(*changing), 1, parameters, detour=1)


def _near_miss(conditions: list[Formula], missed: Formula) -> Formula:
    return all_of(*(other for other in conditions if other != missed), negated(missed))


def _other_literals(table: Table, conditions: list[Formula]) -> list[Formula]:
    """Returns the literals over the parameters that the conditions say nothing of."""
    others: list[Formula] = []
    for atom in table.over_parameters(table.vocabulary.declarations.predicates):
        if atom not in conditions and Not(atom) not in conditions:
            others += [atom, Not(atom)]
    return others


def _parameters(action: Action) -> tuple[str, ...]:
    return tuple(parameter.name for parameter in action.parameters)


def _kinds_named(table: Table, formula: Formula) -> tuple[str, ...]:
    """Returns the parameters whose kind the formula restricts."""
    named = (atom.args[0] for atom, _ in literals(formula) if atom.name == table.vocabulary.kind_predicate)
    return tuple(name for name in dict.fromkeys(named) if name in _parameters(table.action))


def _is_kind_level(table: Table, formula: Formula) -> bool:
    return all(atom.name in table.vocabulary.kind_level for atom, _ in literals(formula))
