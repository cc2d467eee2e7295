"""Most questions want a lasting property that nothing in the room has. Dropping them saves grounding."""

from collections.abc import Sequence
from functools import cache

from worldgen.align.by_kind.questions import Question
from worldgen_planner import Atom, Domain, Problem
from worldgen_planner.model import EQUALS, Formula, Not, Variable, conjuncts, free_variables, objects_by_type


def possible_questions(questions: Sequence[Question], domain: Domain, problem: Problem) -> list[Question]:
    """Keeps those in which each parameter has an object that meets the static conditions on it alone."""
    members = objects_by_type(domain, problem)
    not_static = {*domain.fluents(), *(axiom.name for axiom in domain.axioms), EQUALS}

    @cache
    def objects_for(parameter: Variable, condition: Formula) -> set[str]:
        objects = {name for kind in parameter.types for name in members.get(kind, ())}
        atom = condition.part if isinstance(condition, Not) else condition
        if not isinstance(atom, Atom) or atom.name in not_static or free_variables(atom) != {parameter.name}:
            return objects
        having = {name for name in objects if atom.bind({parameter.name: name}) in problem.init}
        return objects - having if isinstance(condition, Not) else having

    def is_possible(question: Question) -> bool:
        conditions = conjuncts(question.situation)
        return not conditions or all(
            set.intersection(*(objects_for(parameter, condition) for condition in conditions))
            for parameter in domain.actions[question.action].parameters
        )

    return list(filter(is_possible, questions))
