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
_ROUNDS = 4  # of a search that may have failed for another reason, such as the wrong item


class Question(NamedTuple):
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
        if table.worked:
            yield from _tests(table, learner.domain.actions[name], survey)
        else:
            is_blank = not conjuncts(table.action.precondition)
            searches = _blind_searches(table, learner, stuck) if is_blank else _searches(table, stuck)
            yield from (question._replace(is_search=True) for question in searches)


def trials(table: Table, question: Question, kinds: tuple[str, ...]) -> Cases:
    """The cases that bear on the question, for these kinds of its varied parameters."""
    true, false = table.truth(question.situation)
    cases = table.everything & ~false if question.is_search else true
    for parameter, kind in zip(question.varied, kinds, strict=True):
        cases &= table.truth(Atom(table.vocabulary.kind_predicate, (parameter, kind))).true
    return 0 if question.unknown else cases


def _tests(table: Table, action: Action, survey: bool) -> Iterator[Question]:
    """Is a condition missing? Is each one needed, and for every kind? Which kinds allow the action?"""
    name, parts = action.name, conjuncts(action.precondition)
    others = _other_literals(table, parts)
    yield from (Question(name, all_of(*parts, literal)) for literal in others)
    for part in parts:
        rest = [other for other in parts if other != part]
        missed = all_of(*rest, negated(part))
        yield Question(name, missed, _NEAR_MISSES)
        varied = _kinds_named(table, part)
        if (first := conjuncts(table.action.precondition)) and part not in first:  # it may hold only at times
            yield from (Question(name, all_of(missed, literal), detour=1) for literal in others)
            varied = tuple(sorted(free_variables(part))) or _parameters(action)
        yield from (Question(name, missed, varied=(parameter,), detour=2) for parameter in varied)
        ways = part.parts if isinstance(part, Junction) else ()
        for way in ways:
            alone = all_of(*rest, way, *(negated(other) for other in ways if other != way))
            yield Question(name, alone, _NEAR_MISSES)
    for atom in table.over_parameters(table.vocabulary.kind_level):
        if table.truth(atom).true & table.worked == table.worked:
            each_kind = atom.args if survey and len(atom.args) == 1 and atom in parts else ()
            yield Question(name, action.precondition, _NEW_KINDS, each_kind, detour=3, unknown=atom)


def _searches(table: Table, stuck: bool) -> Iterator[Question]:
    """Outward from what the first world said: one condition more, one reversed, and then several changes."""
    name, parts = table.action.name, conjuncts(table.action.precondition)
    yield Question(name, all_of(*parts), _ROUNDS)
    if stuck:
        others = [literal for literal in _other_literals(table, parts) if not _is_kind_level(table, literal)]
        yield from (Question(name, all_of(*parts, literal), _ROUNDS, detour=1) for literal in others)
        yield from (Question(name, all_of(*parts, *pair), detour=6) for pair in combinations(others, 2))
        for part in (part for part in parts if not _is_kind_level(table, part)):
            missed = all_of(*(other for other in parts if other != part), negated(part))
            yield Question(name, missed, _ROUNDS, _kinds_named(table, part), detour=2)
            yield from (Question(name, all_of(missed, literal), 2, detour=4) for literal in others)
            # The arguments may have to be related in another way, as "inside it" in place of "in the hand".
            for tie in (atom for atom in others if isinstance(atom, Atom) and len(atom.args) > 1):
                yield from (Question(name, all_of(missed, tie, literal), 2, detour=5) for literal in others)


def _blind_searches(table: Table, learner: Learner, stuck: bool) -> Iterator[Question]:
    """For an action of which nothing is known: where facts hold of its arguments, or others work."""
    name, parameters = table.action.name, _parameters(table.action)
    atoms = [atom for atom in table.over_parameters(table.vocabulary.declarations.predicates) if atom.args]
    if len(parameters) <= 1:
        signs: list[list[Formula]] = [[atom, Not(atom)] for atom in atoms[:_MOST_ATOMS_VARIED]]
        for chosen in product(*signs):
            yield Question(name, all_of(*chosen), _ROUNDS, detour=sum(isinstance(one, Not) for one in chosen))
        return
    for left, right in combinations([atom for atom in atoms if not _is_kind_level(table, atom)], 2):
        if {*left.args, *right.args} == set(parameters):
            yield Question(name, all_of(left, right), 3 * _ROUNDS)
    fluents = learner.domain.fluents()
    for like in learner.domain.actions.values() if stuck else ():
        if like.parameters == table.action.parameters and learner.tables[like.name].worked:
            setting = [part for part in conjuncts(like.precondition) if isinstance(part, Atom)]
            if setting := sorted(atom for atom in setting if atom.name in fluents):
                yield Question(name, all_of(*setting), 1, parameters, detour=1)


def _other_literals(table: Table, parts: list[Formula]) -> list[Formula]:
    atoms = table.over_parameters(table.vocabulary.declarations.predicates)
    return [
        literal
        for atom in atoms
        if atom not in parts and Not(atom) not in parts
        for literal in (atom, Not(atom))
    ]


def _parameters(action: Action) -> tuple[str, ...]:
    return tuple(parameter.name for parameter in action.parameters)


def _kinds_named(table: Table, formula: Formula) -> tuple[str, ...]:
    """The parameters whose kind the formula restricts."""
    named = (atom.args[0] for atom, _ in literals(formula) if atom.name == table.vocabulary.kind_predicate)
    return tuple(name for name in dict.fromkeys(named) if name in _parameters(table.action))


def _is_kind_level(table: Table, formula: Formula) -> bool:
    return all(atom.name in table.vocabulary.kind_level for atom, _ in literals(formula))
