"""What each case demands of a repair, as a formula over which parts the repaired action has.

The parts, present and optional, are numbered, and the variable `p3` says that part 3 is in the action.
Formulas are SMT-LIB text.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import NamedTuple

from worldgen.align.cases import Table, indices
from worldgen.align.options import UNEXPLAINED, Part
from worldgen_planner import Atom
from worldgen_planner.model import Action, Effect


class AtomDemand(NamedTuple):
    """One atom's values before and after a step, and the numbers of the effects that would set it."""

    before: bool
    after: bool
    adds: tuple[int, ...]
    deletes: tuple[int, ...]

    def formula(self) -> str:
        """Says that the chosen effects leave the atom as it was seen. An add beats a delete."""
        added, deleted = any_part(self.adds), any_part(self.deletes)
        is_true = f"(or {added} (not {deleted}))" if self.before else added
        return is_true if self.after else f"(not {is_true})"


class Demand(NamedTuple):
    """What it takes to explain a case. Most cases demand the same as others, and are weighed together."""

    ok: bool
    false_parts: tuple[int, ...]  # the conditions that were false
    deniable: tuple[tuple[int, str], ...]  # kind-level conditions, with the fact whose denial falsifies each
    atoms: tuple[AtomDemand, ...]

    def allowed(self) -> str:
        """Says that no chosen condition was false."""
        return f"(not {any_part(self.false_parts)})"

    def formula(self, denials: Mapping[str, str]) -> str:
        """Says that the case is explained. `denials` has the variable that denies each fact about kinds."""
        if self.ok:
            return f"(and {' '.join([self.allowed(), *(atom.formula() for atom in self.atoms)])})"
        by_denial = [f"(and {part_variable(number)} {denials[fact]})" for number, fact in self.deniable]
        return f"(or {any_part(self.false_parts)} {' '.join(by_denial)})"


def part_variable(number: int) -> str:
    """The variable that says that the action has this part."""
    return f"p{number}"


def any_part(numbers: Iterable[int]) -> str:
    """Says that the action has at least one of these parts."""
    return f"(or false {' '.join(map(part_variable, numbers))})"


def weighted_demands(
    table: Table, action: Action, parts: Sequence[Part], seen_true: Container[str]
) -> Counter[Demand]:
    """The demands of all cases, each with the cost of leaving it unmet. `seen_true` cannot be denied."""
    effects: dict[int, Effect] = {}
    false_parts: dict[int, list[int]] = defaultdict(list)  # these two are by the index of a case
    deniable: dict[int, list[tuple[int, str]]] = defaultdict(list)
    for number, part in enumerate(parts):
        if isinstance(part, Effect):
            effects[number] = part
            continue
        false = table.truth(part).false
        for index in indices(false):
            false_parts[index].append(number)
        for fact, cases in table.about(part).items():
            if fact not in seen_true:
                for index in indices(cases & table.refused & ~false):
                    deniable[index].append((number, fact))

    demands: Counter[Demand] = Counter()
    weights = _shared_weights(table, action)
    for index in indices(table.worked | table.refused):
        case = table.cases[index]
        atoms = _atom_demands(table, effects, index)
        demand = Demand(case.ok, tuple(false_parts[index]), tuple(deniable[index]), atoms)
        demands[demand] += weights.get(index, UNEXPLAINED)
    return demands


def _shared_weights(table: Table, action: Action) -> dict[int, int]:
    """The weights, by index, of the steps that worked although the precondition was false.

    That may be a quirk of one site. So those at one site, with arguments of the same kinds, weigh as one.
    """
    alike: dict[tuple[str | None, ...], list[int]] = defaultdict(list)
    for index in indices(table.worked & table.truth(action.precondition).false):
        case = table.cases[index]
        if case.site:
            alike[case.site, *map(case.kinds.get, case.step.args)].append(index)
    return {index: max(UNEXPLAINED // len(group), 1) for group in alike.values() for index in group}


def _atom_demands(table: Table, effects: Mapping[int, Effect], index: int) -> tuple[AtomDemand, ...]:
    """One for each atom that the step changed, or that one of the numbered effects would set."""
    case = table.cases[index]
    if not case.ok or case.after is None:
        return ()
    setters: dict[Atom, list[int]] = {atom: [] for atom in (case.state ^ case.after) - case.unknown}
    for number, effect in effects.items():
        for atom in table.touched(effect, index) - case.unknown:
            setters.setdefault(atom, []).append(number)
    demands = set()
    for atom, numbers in setters.items():
        adds = tuple(number for number in numbers if effects[number].value)
        deletes = tuple(number for number in numbers if not effects[number].value)
        demands.add(AtomDemand(atom in case.state, atom in case.after, adds, deletes))
    return tuple(sorted(demands))
