"""The smallest change to an action that fits its cases, as one weighted MaxSAT problem for Z3.

The costs are those of `options`. A case may be left unexplained at a cost too, so a few wrong records
do not bend the rules.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping
from typing import NamedTuple

from worldgen.align.cases import Cases, Table, indices
from worldgen.align.maxsat import cheapest_model
from worldgen.align.options import REMOVAL, UNEXPLAINED, Option, Part, condition_options, effect_options
from worldgen_planner import Atom, State
from worldgen_planner.model import Action, Effect, all_of, conjuncts

_DENIED_IN_DOUBT = 40  # for a new condition, where the situation may as well have been to blame
_STATED_FACT_DENIED = 160  # one refusal does not overturn what the world states
_NEVER_WORKS = 400  # else the one success among many refusals would pass for a wrong record


class Repair(NamedTuple):
    action: Action
    denied: frozenset[str] = frozenset()  # the facts about kinds that it takes to be false


class _Outcome(NamedTuple):
    """What the chosen parts, by number, must do to one atom."""

    before: bool
    after: bool
    adds: tuple[int, ...]
    deletes: tuple[int, ...]


class _Demand(NamedTuple):
    """What it takes to explain a case. Most cases ask for the same as others."""

    ok: bool
    false_parts: tuple[int, ...]
    deniable: tuple[tuple[int, str], ...]  # kind-level conditions, with the fact whose denial falsifies each
    outcomes: tuple[_Outcome, ...]


def repair(table: Table, shown: Container[str] = (), start: Action | None = None) -> Repair:
    """Repairs `start`, which is the table's own action unless it is given.

    `shown` holds the facts about kinds that were seen to be true, and so cannot be denied.
    """
    action = start or table.action
    if not mispredicted(table, action):
        return Repair(action)
    present: list[Part] = [*dict.fromkeys(conjuncts(action.precondition)), *dict.fromkeys(action.effects)]
    options = [
        *condition_options(table, action),
        *effect_options(table, action, effect_errors(table, action)),
    ]
    parts = [*present, *(option.part for option in options)]
    demands = _demands(table, action, parts, shown)

    names = {
        fact: f"f{at}" for at, fact in enumerate(sorted({f for one in demands for _, f in one.deniable}))
    }
    soft: list[tuple[str, int]] = []
    hard = []
    for number, part in enumerate(present):
        edits = [at for at, option in enumerate(options, len(present)) if option.replaces == part]
        soft.append((_any_of((number, *edits)), REMOVAL))
        hard.append(f"((_ at-most 1) {' '.join(f'p{at}' for at in (number, *edits))})")
    soft += [(f"(not p{at})", option.cost) for at, option in enumerate(options, len(present))]
    usual = _refused_in_usual_situations(table)
    for fact, name in names.items():
        if cost := _denial_cost(table, action, fact, usual):
            soft.append((f"(not {name})", cost))
        else:
            hard.append(name)
    soft += [(_is_met(demand, names), weight) for demand, weight in demands.items()]
    if allowed := [f"(not {_any_of(demand.false_parts)})" for demand in demands if demand.ok]:
        soft.append((f"(or false {' '.join(allowed)})", _NEVER_WORKS))
    true = cheapest_model([*(f"p{number}" for number in range(len(parts))), *names.values()], hard, soft)
    kept = {part for number, part in enumerate(present) if f"p{number}" in true}
    taken = [option for number, option in enumerate(options, len(present)) if f"p{number}" in true]
    denied = frozenset(  # only where nothing else explains the refusal
        fact
        for demand in demands
        if not any(f"p{number}" in true for number in demand.false_parts)
        for fact in [one for number, one in demand.deniable if {f"p{number}", names[one]} <= true][:1]
    )
    return Repair(_rebuilt(action, present, kept, taken), denied)


def mispredicted(table: Table, action: Action) -> Cases:
    """A condition whose value is unknown is taken to hold, as the agent takes it."""
    unmet = table.truth(action.precondition).false
    wrong_effects = sum(1 << index for index in effect_errors(table, action))
    return table.worked & unmet | table.refused & ~unmet | wrong_effects


def effect_errors(table: Table, action: Action, among: Cases = -1) -> dict[int, State]:
    """For each case that has some, the atoms whose next value the action gets wrong."""
    errors = {}
    for index in indices(table.worked & among):
        if (after := (case := table.cases[index]).after) is not None:
            changed: dict[bool, set[Atom]] = {False: set(), True: set()}
            for effect in action.effects:
                changed[effect.value] |= table.touched(effect, index)
            if wrong := (((case.state - changed[False]) | changed[True]) ^ after) - case.unknown:
                errors[index] = wrong
    return errors


def _demands(table: Table, action: Action, parts: list[Part], shown: Container[str]) -> Counter[_Demand]:
    """Each with the cost of leaving it unmet."""
    false_parts: dict[int, list[int]] = defaultdict(list)
    deniable: dict[int, list[tuple[int, str]]] = defaultdict(list)
    for number, part in enumerate(parts):
        if not isinstance(part, Effect):
            false = table.truth(part).false
            for index in indices(false):
                false_parts[index].append(number)
            for fact, cases in table.about(part).items():
                for index in indices(cases & table.refused & ~false if fact not in shown else 0):
                    deniable[index].append((number, fact))
    effects = {number: part for number, part in enumerate(parts) if isinstance(part, Effect)}
    demands, repeats = Counter[_Demand](), _repeats(table, action)
    for index, case in enumerate(table.cases):
        falses, outcomes = tuple(false_parts[index]), _outcomes(table, effects, index)
        demand = _Demand(case.ok, falses, tuple(deniable[index]), outcomes)
        demands[demand] += UNEXPLAINED // repeats.get(index, 1)
    return demands


def _repeats(table: Table, action: Action) -> dict[int, int]:
    """A step that works against the rule counts once for each room, since it may be that room's quirk."""
    cases = {
        index: table.cases[index] for index in indices(table.worked & table.truth(action.precondition).false)
    }
    keys = {
        index: (case.site, *map(case.kinds.get, case.step.args)) for index, case in cases.items() if case.site
    }
    counts = Counter(keys.values())
    return {index: min(counts[key], UNEXPLAINED) for index, key in keys.items()}


def _outcomes(table: Table, effects: Mapping[int, Effect], index: int) -> tuple[_Outcome, ...]:
    case = table.cases[index]
    if not case.ok or case.after is None:
        return ()
    setters: dict[Atom, list[int]] = {atom: [] for atom in case.state ^ case.after}
    for number, effect in effects.items():
        for atom in table.touched(effect, index) - case.unknown:
            setters.setdefault(atom, []).append(number)
    outcomes = {
        _Outcome(
            atom in case.state,
            atom in case.after,
            tuple(number for number in numbers if effects[number].value),
            tuple(number for number in numbers if not effects[number].value),
        )
        for atom, numbers in setters.items()
    }
    return tuple(sorted(outcomes))


def _is_met(demand: _Demand, names: Mapping[str, str]) -> str:
    if not demand.ok:
        excuses = [f"(and p{number} {names[fact]})" for number, fact in demand.deniable]
        return f"(or {_any_of(demand.false_parts)} {' '.join(excuses)})"
    needs = [f"(not {_any_of(demand.false_parts)})"]
    for before, after, adds, deletes in demand.outcomes:
        is_true = f"(or {_any_of(adds)} (not {_any_of(deletes)}))" if before else _any_of(adds)
        needs.append(is_true if after else f"(not {is_true})")
    return f"(and {' '.join(needs)})"


def _any_of(numbers: tuple[int, ...]) -> str:
    return f"(or false {' '.join(f'p{number}' for number in numbers)})"


def _refused_in_usual_situations(table: Table) -> set[str]:
    """The facts about kinds behind refusals in which all held that has held whenever the action worked."""
    usual = table.refused
    for atom in table.over_parameters(table.domain.predicates.keys() - table.vocabulary.kind_level):
        for false in table.truth(atom):  # of the negation, and of the atom
            usual &= ~false if not false & table.worked else -1
    atoms = table.over_parameters(table.vocabulary.kind_level)
    return {fact for atom in atoms for fact, cases in table.about(atom).items() if cases & usual}


def _denial_cost(table: Table, action: Action, fact: str, usual: Container[str]) -> int:
    """Mostly nothing, so that no rule is made up merely to save on facts."""
    if table.facts.get(fact):
        return _STATED_FACT_DENIED
    is_relied_on = any(fact in table.about(part) for part in conjuncts(action.precondition))
    return 0 if is_relied_on or fact in usual else _DENIED_IN_DOUBT


def _rebuilt(action: Action, present: list[Part], kept: set[Part], taken: list[Option]) -> Action:
    """An edited part stays in its place, and new ones come last."""
    edited = {option.replaces: option.part for option in taken}
    parts = [edited.get(part, part) for part in present if part in kept or part in edited]
    parts = list(dict.fromkeys([*parts, *(option.part for option in taken)]))
    if parts == present:
        return action
    return action._replace(
        precondition=all_of(*(part for part in parts if not isinstance(part, Effect))),
        effects=tuple(part for part in parts if isinstance(part, Effect)),
    )
