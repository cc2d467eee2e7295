"""Turns what no test pins down into questions about the spec.

A question is a situation, and never holds what the domain does in it. Where it asks which facts matter, it
lists all those that no test has varied, whether or not the domain reads them.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, product
from typing import Any

from worldgen.checks.pddl.invariants import violates
from worldgen.checks.pddl.logic import has_costs
from worldgen.checks.pddl.mutations import Mutant
from worldgen.checks.pddl.thresholds import probes, smallest_step
from worldgen.checks.pddl.units import UnitCase
from worldgen_planner import Interpreter, State, Step, why_refused
from worldgen_planner.arithmetic import read_entry
from worldgen_planner.model import Atom, Domain, Formula, comparisons, free_variables
from worldgen_planner.numeric import terms_read

_FACTS_TRIED = 300
_FACTS_SHOWN = 20


def unvaried_facts(cases: Sequence[UnitCase]) -> list[Atom]:
    """Returns the facts about one action's arguments that its cases leave always true, or always false.

    They are in the names of the first case. A fact whose flip was seen to be refused counts as varied.
    """
    first = cases[0]
    constants = list(first.interpreter.domain.constants)

    def truths(atom: Atom) -> set[bool]:
        renamings = ((dict(zip(first.step.args, case.step.args, strict=True)), case) for case in cases)
        return {atom.bind(names) in case.state for names, case in renamings}

    facts = _facts(first.interpreter, [*first.step.args, *constants])
    return [atom for atom in facts if len(truths(atom)) == 1]


def about_cases(mutants: Sequence[Mutant], cases: Sequence[UnitCase], invariant: Formula) -> dict[int, str]:
    """Returns a question for each mutant of one action that shows in or near a test's state, by index."""
    questions: dict[int, str] = {}
    for case in cases:
        if not case.allowed or case.variation:
            continue
        nearby = [item for item in _nearby(case) if not violates(invariant, case.interpreter, item[1])]
        tried = [(None, case.state), *nearby]
        outcomes = [_outcome(case.interpreter, case.step, state) for _, state in tried]
        found: dict[int, Atom | None] = {}
        for index in (index for index in range(len(mutants)) if index not in questions):
            changed = Interpreter(mutants[index].domain, case.interpreter.problem)
            for (varied, state), outcome in zip(tried, outcomes, strict=True):
                if _outcome(changed, case.step, state) != outcome:
                    found[index] = varied
                    break
        open_facts = unvaried_facts([case, *cases])[:_FACTS_SHOWN]
        listed = " ".join(map(str, sorted({*filter(None, found.values()), *open_facts})))
        objects = {name: kinds[0] for name, kinds in case.interpreter.problem.objects.items()}
        question = _situation(objects, map(str, sorted(case.state)), str(case.step))
        question += " What exactly does it change or cost?" * (None in found.values())
        question += f" Varied one at a time, which of these matter, and how? {listed}" * bool(listed)
        questions |= dict.fromkeys(found, question)
    return questions


def about_example(domain: Domain, example: Mapping[str, Any]) -> str:
    """Returns the question for a counterexample of `compare`."""
    objects = {name: kind for name, kind in example["objects"].items() if name not in domain.constants}
    if "fact" in example:
        return f"{_situation(objects, example['state'])} Does {example['fact']} hold?"
    return f"{_situation(objects, example['state'], example['action'])} Is it allowed, and with what result?"


def _situation(objects: Mapping[str, str], state: Iterable[str], action: str = "") -> str:
    declared = " ".join(name if kind == "object" else f"{name} - {kind}" for name, kind in objects.items())
    return f'Objects "{declared}", state "{" ".join(state)}"' + (f", action {action}." if action else ".")


def _nearby(case: UnitCase) -> Iterator[tuple[Atom, State]]:
    """Yields the states that differ in one fact, or in one number that is at or just past a threshold."""
    interpreter, own = case.interpreter, case.state
    for atom in _facts(interpreter, list(interpreter.objects(("object",)))):
        yield atom, own ^ {atom}
    for condition in comparisons(interpreter.precondition(case.step)):
        if terms_read(condition) and not free_variables(condition) and interpreter.holds(condition, own):
            step = smallest_step(interpreter.domain, own, [condition])
            for entry, state in probes(interpreter, condition, own, step):
                yield read_entry(entry)[0], state


def _facts(interpreter: Interpreter, names: Sequence[str]) -> list[Atom]:
    """Returns the basic facts that can be stated of these objects, with no object twice in one."""
    derived = {axiom.name for axiom in interpreter.domain.axioms}
    facts: list[Atom] = []
    for name, parameters in interpreter.domain.predicates.items():
        if name not in derived:
            ranges = ([one for one in names if one in interpreter.objects(kinds)] for _, kinds in parameters)
            tuples = islice(product(*ranges), _FACTS_TRIED)
            facts += [Atom(name, args) for args in tuples if len(set(args)) == len(args)]
    return list(dict.fromkeys(facts))[:_FACTS_TRIED]


def _outcome(interpreter: Interpreter, step: Step, state: State) -> object:
    if why_refused(interpreter, step, state):
        return None
    domain, problem = interpreter.domain, interpreter.problem
    cost = Interpreter(domain, problem._replace(minimize_cost=True)).cost(step) if has_costs(domain) else 1
    return interpreter.apply(step, state), cost
