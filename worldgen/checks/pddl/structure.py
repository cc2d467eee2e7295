"""Faults that show in the domain alone, whatever the problem."""

from collections.abc import Iterator

from worldgen.checks.pddl.logic import SymbolicState, bind
from worldgen.checks.pddl.subject import Subject
from worldgen.checks.pddl.universe import Universe
from worldgen.findings import Finding
from worldgen_planner import write_formula
from worldgen_planner.model import (
    EQUALS,
    TOTAL_COST,
    TRUE,
    Action,
    Atom,
    Domain,
    Effect,
    Formula,
    Not,
    Quantified,
    Update,
    all_of,
    conjuncts,
    free_variables,
    literals,
    terms,
)
from worldgen_planner.numeric import terms_read

PROOF_WORK = 12_000_000  # for all the actions


def check_usage(subject: Subject) -> Iterator[Finding]:
    domain = subject.domain
    for action in domain.actions.values():
        at = ("action", action.name)
        parts = [*conditions(action), *(effect.atom for effect in action.effects), *_numbers_read(action)]
        parts += [update.target for update in action.updates]
        used = {name for part in parts for name in free_variables(part)}
        for name, _ in action.parameters:
            if name not in used:
                message = f"{action.name} never uses its parameter {name}"
                yield subject.finding("warning", "unused-parameter", message, at)
        effects = set(action.effects)
        for effect in dict.fromkeys(action.effects):
            if effect.value and effect._replace(value=False) in effects:
                message = f"{action.name} both adds and deletes {effect.atom}, which leaves it true"
                yield subject.finding("warning", "added-and-deleted", message, at)

    mentioned = domain.fluents() | {atom.name for atom, _ in tested_literals(domain)}
    for name in domain.predicates:
        if name not in mentioned and all(axiom.name != name for axiom in domain.axioms):
            message = f"no action or rule uses the predicate {name}"
            yield subject.finding("warning", "unused-predicate", message, ("predicate", name))
    functions = functions_read(domain) | domain.changing_functions()
    for name in domain.functions:
        if name not in functions and name != TOTAL_COST.name:
            message = f"no action or rule uses the function {name}"
            yield subject.finding("warning", "unused-function", message, ("function", name))


def check_logic(subject: Subject) -> Iterator[Finding]:
    """Reports only what Z3 proves, so an undecided question raises no alarm."""
    doubtful = [
        action for action in subject.domain.actions.values() if not _plainly_works(action, subject.domain)
    ]
    if not doubtful:
        return
    now = SymbolicState(Universe(subject.domain, work=PROOF_WORK), subject.domain)
    for done, action in enumerate(doubtful):
        if now.universe.is_out_of_work:
            message = f"the limit of work ran out before the logic of {len(doubtful) - done} actions"
            yield subject.finding("warning", "not-checked", message)
            return
        yield from _check_action(subject, now, action)


def conditions(action: Action) -> list[Formula]:
    return [action.precondition, *(effect.condition for effect in _effects(action))]


def functions_read(domain: Domain) -> set[str]:
    """Returns the functions whose values an action or a rule needs."""
    read = [term for axiom in domain.axioms for term in terms_read(axiom.body)]
    for action in domain.actions.values():
        read += _numbers_read(action)
    return {term.name for term in read}


def tested_literals(domain: Domain) -> Iterator[tuple[Atom, bool]]:
    """Those in preconditions, in the conditions of effects, and in rules."""
    formulas = [formula for action in domain.actions.values() for formula in conditions(action)]
    for formula in (*formulas, *(axiom.body for axiom in domain.axioms)):
        yield from literals(formula)


def _effects(action: Action) -> list[Effect | Update]:
    return [*action.effects, *action.updates]


def _numbers_read(action: Action) -> list[Atom]:
    read = [term for formula in conditions(action) for term in terms_read(formula)]
    read += [term for term in action.cost if isinstance(term, Atom)]
    for update in action.updates:
        read += terms(update.amount) + [update.target] * (update.op != "assign")
    return read


def _check_action(subject: Subject, now: SymbolicState, action: Action) -> Iterator[Finding]:
    universe, at = now.universe, ("action", action.name)
    args = [universe.unknown() for _ in action.parameters]
    binding, allowed = bind(action.parameters, args), now.allows(action, args)
    if universe.solve(allowed).verdict == "impossible":
        clash = conjuncts(action.precondition)
        for part in list(clash):
            rest = list(clash)
            rest.remove(part)
            if (
                universe.solve(now.allows(action._replace(precondition=all_of(*rest)), args)).verdict
                == "impossible"
            ):
                clash = rest
        message = f"{action.name} can never be taken: no state has {' '.join(map(write_formula, clash))}"
        if universe.solve(now.holds(all_of(*clash), binding)).verdict == "possible" and action.updates:
            states = f"wherever {' '.join(map(write_formula, clash))}" if clash else "in every state"
            message = f"{action.name} can never be taken: {states}, its updates clash or are undefined"
        yield subject.finding("error", "impossible-precondition", message, at)
        return

    for condition, variables in dict.fromkeys(
        (effect.condition, effect.variables) for effect in _effects(action)
    ):
        fires = Quantified("exists", variables, condition)
        if condition != TRUE and universe.solve(allowed, now.holds(fires, binding)).verdict == "impossible":
            message = (
                f"in {action.name}, the effect under (when {write_formula(condition)} ...) never happens"
            )
            yield subject.finding("warning", "impossible-condition", message, at)

    after, changes = now.after(action, args), []
    for name in dict.fromkeys(effect.atom.name for effect in action.effects):
        where = [universe.unknown() for _ in now.domain.predicates[name]]
        changes.append(after.fact(name, where) != now.fact(name, where))
    for name in dict.fromkeys(update.target.name for update in action.updates):
        where = [universe.unknown() for _ in now.domain.functions[name]]
        changes.append(after.number(name, where).differs_from(now.number(name, where)))
    if universe.solve(allowed, universe.any_of(changes)).verdict == "impossible":
        yield subject.finding("warning", "no-effect", f"{action.name} never changes the state", at)


def _plainly_works(action: Action, domain: Domain) -> bool:
    """Most actions need no solver: with distinct arguments, their literals give a state that they change."""
    derived = {EQUALS, *(axiom.name for axiom in domain.axioms)}
    needed: dict[Atom, bool] = {}
    for part in conjuncts(action.precondition):
        atom, value = (part.part, False) if isinstance(part, Not) else (part, True)
        if not isinstance(atom, Atom) or atom.name in derived or needed.setdefault(atom, value) != value:
            return False
    if action.updates or any(effect.variables or effect.condition != TRUE for effect in action.effects):
        return False
    made = {effect.atom: effect.value for effect in sorted(action.effects, key=lambda effect: effect.value)}
    return any(needed.get(atom) != value for atom, value in made.items())
