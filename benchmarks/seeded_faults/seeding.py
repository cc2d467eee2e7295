"""Single faults drawn at random, and rewrites that are known to change nothing."""

import random
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from numeric_faults import numeric_faults

from worldgen_planner import Domain, parse_domain, write_domain
from worldgen_planner.model import (
    TRUE,
    Action,
    Atom,
    Comparison,
    Effect,
    Formula,
    Junction,
    Not,
    Quantified,
    Update,
    Variable,
    all_of,
    map_terms,
)
from worldgen_planner.numeric import has_numbers

_MIRRORED = {"<": ">", "<=": ">=", "=": "=", ">=": "<=", ">": "<"}


class Fault(NamedTuple):
    kind: str
    action: Action  # what the action of that name has become

    def seeded(self, domain: Domain) -> Domain:
        return with_action(domain, self.action)


def with_action(domain: Domain, action: Action) -> Domain:
    return domain._replace(actions={**domain.actions, action.name: action})


def draw_faults(domain: Domain, count: int, chance: random.Random, *, numeric: bool = False) -> list[Fault]:
    """An action, then a kind, then a place. Faults that the reader refuses, being ill-typed, are too easy.

    With `numeric`, only faults in numbers are drawn.
    """
    faults: dict[Fault, None] = {}
    for _ in range(count * 20):
        action = chance.choice(list(domain.actions.values()))
        options = [] if numeric else list(_faults(domain, action, chance))
        if has_numbers(domain):
            options += [Fault(*option) for option in numeric_faults(domain, action, chance)]
        if not options:
            continue
        kind = chance.choice(sorted({option.kind for option in options}))
        fault = chance.choice([option for option in options if option.kind == kind])
        alone = write_domain(domain._replace(actions={action.name: fault.action}))
        if fault.action != action and all(
            item.code != "wrong-type" for item in parse_domain(alone).diagnostics
        ):
            faults[fault] = None
        if len(faults) == count:
            break
    return list(faults)


def disguised(action: Action, chance: random.Random) -> Action:
    """The same action with other variable names, in another order, and through De Morgan's laws."""

    def variables(listed: tuple[Variable, ...]) -> tuple[Variable, ...]:
        return tuple(variable._replace(name=f"{variable.name}-z") for variable in listed)

    def atom(old: Atom) -> Atom:
        return Atom(old.name, tuple(f"{arg}-z" if arg[0] == "?" else arg for arg in old.args))

    def formula(old: Formula) -> Formula:
        if isinstance(old, Atom):
            return atom(old)
        if isinstance(old, Comparison):
            return Comparison(_MIRRORED[old.op], map_terms(old.right, atom), map_terms(old.left, atom))
        if isinstance(old, Not):
            return Not(formula(old.part))
        if isinstance(old, Quantified):
            dual = "exists" if old.op == "forall" else "forall"
            return Not(Quantified(dual, variables(old.variables), Not(formula(old.body))))
        parts = [Not(formula(part)) for part in chance.sample(old.parts, len(old.parts))]
        return Not(Junction("or" if old.op == "and" else "and", tuple(parts)))

    effects = [
        Effect(atom(effect.atom), effect.value, formula(effect.condition), variables(effect.variables))
        for effect in chance.sample(action.effects, len(action.effects))
    ]
    updates = [
        Update(op, atom(target), map_terms(amount, atom), formula(condition), variables(over))
        for op, target, amount, condition, over in reversed(action.updates)
    ]
    cost = tuple(atom(term) if isinstance(term, Atom) else term for term in reversed(action.cost))
    return Action(
        action.name,
        variables(action.parameters),
        formula(action.precondition),
        tuple(effects),
        cost,
        tuple(updates),
    )


def _faults(domain: Domain, action: Action, chance: random.Random) -> Iterator[Fault]:
    for kind, precondition in _edits(action.precondition):
        yield Fault(kind, action._replace(precondition=precondition))
    for index, effect in enumerate(action.effects):
        replacements = [
            ("effect dropped", ()),
            ("effect negated", (effect._replace(value=not effect.value),)),
            *(("arguments swapped", (effect._replace(atom=atom),)) for atom in _swaps(effect.atom)),
            *((kind, (effect._replace(condition=edited),)) for kind, edited in _edits(effect.condition)),
        ]
        for kind, new in replacements:
            yield Fault(
                kind, action._replace(effects=action.effects[:index] + new + action.effects[index + 1 :])
            )
    derived = {axiom.name for axiom in domain.axioms}
    for atom in _some_atoms(domain, action, chance):
        for value, literal in ((True, atom), (False, Not(atom))):
            yield Fault(
                "precondition added", action._replace(precondition=all_of(action.precondition, literal))
            )
            if atom.name not in derived:
                yield Fault("effect added", action._replace(effects=(*action.effects, Effect(atom, value))))


def _edits(formula: Formula) -> Iterator[tuple[str, Formula]]:
    """Each literal, at any depth, dropped, negated or with two arguments swapped."""
    if isinstance(formula, Atom) or (isinstance(formula, Not) and isinstance(formula.part, Atom)):
        atom = formula if isinstance(formula, Atom) else formula.part
        yield "precondition dropped", TRUE
        yield "precondition negated", Not(atom) if atom is formula else atom
        yield from (("arguments swapped", new if atom is formula else Not(new)) for new in _swaps(atom))
    elif isinstance(formula, Not):
        yield from ((kind, Not(new)) for kind, new in _edits(formula.part))
    elif isinstance(formula, Quantified):
        yield from ((kind, formula._replace(body=new)) for kind, new in _edits(formula.body))
    elif isinstance(formula, Junction):
        for index, part in enumerate(formula.parts):
            for kind, new in _edits(part):
                kept = (*formula.parts[:index], *[new] * (new != TRUE), *formula.parts[index + 1 :])
                yield kind, formula._replace(parts=kept)


def _swaps(atom: Atom) -> Iterator[Atom]:
    for left, right in combinations(dict.fromkeys(atom.args), 2):
        yield atom.bind({left: right, right: left})


def _some_atoms(domain: Domain, action: Action, chance: random.Random) -> Iterator[Atom]:
    """One well-typed atom of each predicate, over the action's parameters and the constants."""
    terms = {**domain.constants, **dict(action.parameters)}
    for name, parameters in domain.predicates.items():
        fitting = [
            [term for term, types in terms.items() if domain.supertypes(*types) & set(parameter.types)]
            for parameter in parameters
        ]
        if all(fitting):
            yield Atom(name, tuple(map(chance.choice, fitting)))
