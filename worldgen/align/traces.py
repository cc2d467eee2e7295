"""Repairs any domain from recorded transitions."""

import logging
from collections.abc import Mapping, Sequence

from worldgen.align.cases import Case
from worldgen.align.changes import Unexplained
from worldgen.align.learner import Learner
from worldgen.checks.pddl.trace_gaps import check_trace_names
from worldgen.checks.pddl.traces import Transition
from worldgen.envs.adapter import Vocabulary
from worldgen.errors import InputError
from worldgen.findings import printable
from worldgen_planner import Atom, Domain, State
from worldgen_planner.arithmetic import Millionths, amounts_in
from worldgen_planner.model import EQUALS, ROOT_TYPE, TOTAL_COST, TOTAL_TIME, Variable
from worldgen_planner.numeric import has_numbers

_logger = logging.getLogger(__name__)
_MOST_UNUSABLE = 0.25  # more than this share means that the traces are of another domain


def fit_traces(domain: Domain, transitions: Sequence[Transition]) -> tuple[Learner, list[Unexplained]]:
    """Returns a learner that is fitted to the transitions, and the records that it set aside.

    Those are the records that no change to an action could explain, such as one with an unknown name.
    """
    # Where the traces give no number, the functions of a classical domain are only its costs.
    is_numeric = has_numbers(domain) or any(
        atom.name == EQUALS for item in transitions for atom in item.state
    )
    learner, unusable = (
        Learner(domain, Vocabulary(domain if is_numeric else domain._replace(functions={}))),
        [],
    )
    no_facts = {EQUALS, *(axiom.name for axiom in domain.axioms)}
    for objects, state, step, ok, after, file, line, _ in transitions:
        types = {name: (kind if domain.types else ROOT_TYPE,) for name, kind in objects.items()}
        case = Case(
            source=f"{file}:{line}",
            objects={**types, **domain.constants},
            state=frozenset(atom for atom in state if atom.name not in no_facts),
            step=step,
            ok=ok,
            after=None if after is None else frozenset(atom for atom in after if atom.name not in no_facts),
            amounts=_amounts(domain, state),
            amounts_after=_amounts(domain, after or frozenset()),
        )
        if reason := _why_unusable(domain, case):
            unusable.append(Unexplained(source=case.source, step=str(step), reason=reason))
        elif _fits_types(domain, case):  # any domain refuses the others
            learner.add(case)
    if len(unusable) > max(_MOST_UNUSABLE * len(transitions), 1) or len(unusable) == len(transitions):
        first = unusable[0]
        raise InputError(
            f"{first.source}: {first.step} {first.reason}; "
            f"{len(unusable)} of the {len(transitions)} transitions do not fit this domain's names"
        )
    for finding in check_trace_names(domain, transitions):
        _logger.warning("%s:%d: %s", finding.file, finding.line, printable(finding.message))
    for name in domain.actions:
        learner.fit(name)
    return learner, unusable


def _amounts(domain: Domain, state: State) -> dict[Atom, Millionths]:
    """Leaves out the totals that are not the actions' to set."""
    amounts = amounts_in(state)
    for total in (TOTAL_COST, TOTAL_TIME):
        if total.name not in domain.functions:
            amounts.pop(total, None)
    return amounts


def _why_unusable(domain: Domain, case: Case) -> str:
    """Returns why the domain's names do not fit the case, or nothing if they do."""
    action = domain.actions.get(case.step.name)
    if action is None or len(action.parameters) != len(case.step.args):
        return "is no action of the domain"
    if kinds := {types[0] for types in case.objects.values()} - {ROOT_TYPE, *domain.types}:
        return f"comes with the type {min(kinds)}, which the domain lacks"
    atoms = case.state | (case.after or set())
    if foreign := [atom for atom in atoms if not _is_declared(domain.predicates, case, atom)]:
        return f"comes with {min(foreign)}, whose predicate or objects are not declared"
    terms = case.amounts.keys() | case.amounts_after.keys()
    if foreign := [term for term in terms if not _is_declared(domain.functions, case, term)]:
        return f"comes with {min(foreign)}, whose function or objects are not declared"
    if case.ok and not _fits_types(domain, case):
        return "worked, though its arguments are not objects of the right types"
    if not case.ok and (case.changed_amounts or (case.after and case.after != case.state)):
        return "was refused, and yet the state changed"
    return ""


def _is_declared(declared: Mapping[str, tuple[Variable, ...]], case: Case, atom: Atom) -> bool:
    slots = declared.get(atom.name)
    return (
        slots is not None and len(slots) == len(atom.args) and all(arg in case.objects for arg in atom.args)
    )


def _fits_types(domain: Domain, case: Case) -> bool:
    return all(
        arg in case.objects and domain.supertypes(*case.objects[arg]) & set(parameter.types)
        for arg, parameter in zip(case.step.args, domain.actions[case.step.name].parameters, strict=True)
    )
