"""The smallest change to an action that fits its cases, as one weighted MaxSAT problem for Z3.

Each present part of the action, and each option, is a variable. Dropping a part or taking an option has
its cost. A case may be left unexplained at a cost too, so a few wrong records do not bend the rules.
"""

from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from worldgen.align.cases import Cases, Table, indices
from worldgen.align.condition_options import condition_options
from worldgen.align.demands import any_part, part_variable, weighted_demands
from worldgen.align.denials import denial_costs
from worldgen.align.effect_options import effect_options
from worldgen.align.maxsat import cheapest_model
from worldgen.align.options import REMOVAL, Option, Part, negated
from worldgen.align.update_errors import update_errors
from worldgen.align.update_repair import with_fitted_updates
from worldgen.align.validity import contradiction
from worldgen_planner import Atom, State
from worldgen_planner.model import Action, Effect, all_of, conjuncts

_NEVER_WORKS = 400  # else the one success among many refusals would pass for a wrong record
_MOST_ATTEMPTS = 30  # at a precondition that does not contradict itself
_ALL_CASES = -1  # every bit is set


class Repair(NamedTuple):
    """A repaired action, and the facts about kinds that it takes to be false so as to explain refusals."""

    action: Action
    blamed_facts: frozenset[str] = frozenset()


def repair(table: Table, seen_true: Container[str] = ()) -> Repair:
    """Repairs the table's action. The facts about kinds in `seen_true` cannot be blamed for a refusal."""
    action = table.fitted = with_fitted_updates(table, table.action)
    if not mispredicted(table, action):
        return Repair(action)
    errors = effect_errors(table, action)
    options = [*condition_options(table, action), *effect_options(table, action, errors)]
    encoding = _Encoding(table, action, options, seen_true)
    for _ in range(_MOST_ATTEMPTS):
        repaired = encoding.solve()
        clash = contradiction(table, action, conjuncts(repaired.action.precondition))
        if not clash:
            return repaired
        encoding.forbid(clash)
        encoding.forbid_opposites()
    return Repair(action)


def mispredicted(table: Table, action: Action) -> Cases:
    """The cases that the action gets wrong. A condition whose value is unknown is taken to hold."""
    unmet = table.truth(action.precondition).false
    wrongly_refused, wrongly_allowed = table.worked & unmet, table.refused & ~unmet
    wrong_effects = sum(
        1 << index for index in {*effect_errors(table, action), *update_errors(table, action.updates)}
    )
    return wrongly_refused | wrongly_allowed | wrong_effects


def effect_errors(table: Table, action: Action, among: Cases = _ALL_CASES) -> dict[int, State]:
    """By the index of each case that has some, the atoms whose next value the action gets wrong."""
    errors = {}
    for index in indices(table.worked & among):
        case = table.cases[index]
        if case.after is None:
            continue
        added: set[Atom] = set()
        deleted: set[Atom] = set()
        for effect in action.effects:
            (added if effect.value else deleted).update(table.touched(effect, index))
        predicted = (case.state - deleted) | added
        if wrong := (predicted ^ case.after) - case.unknown:
            errors[index] = wrong
    return errors


class _Encoding:
    """The MaxSAT problem of one repair. The present parts are numbered first, and then the options."""

    def __init__(
        self, table: Table, action: Action, options: list[Option], seen_true: Container[str]
    ) -> None:
        self._action = action
        self._present: list[Part] = list(dict.fromkeys([*conjuncts(action.precondition), *action.effects]))
        self._options = dict(enumerate(options, len(self._present)))
        self._parts = [*self._present, *(option.part for option in options)]
        self._demands = weighted_demands(table, action, self._parts, seen_true)
        facts = sorted({fact for demand in self._demands for _, fact in demand.deniable})
        self._denials = {fact: f"f{number}" for number, fact in enumerate(facts)}  # each one's variable
        self._hard: list[str] = []
        self._soft: list[tuple[str, int]] = []  # each with the cost of its being false
        self._weigh_changes()
        self._weigh_denials(denial_costs(table, action, facts))
        self._weigh_cases()

    def solve(self) -> Repair:
        """The cheapest repair that has not been forbidden."""
        numbers = range(len(self._parts))
        variables = [*map(part_variable, numbers), *self._denials.values()]
        true = cheapest_model(variables, dict.fromkeys(self._hard), self._soft)
        chosen = {number for number in numbers if part_variable(number) in true}
        denied = {fact for fact, variable in self._denials.items() if variable in true}
        return Repair(self._rebuilt(chosen), frozenset(self._needed_denials(chosen, denied)))

    def forbid(self, conditions: Iterable[Part]) -> None:
        """Rules out each repair that has all these conditions. An option may bring several at once."""
        has_each = [any_part(self._bringing(condition)) for condition in conditions]
        self._hard.append(f"(not (and {' '.join(has_each)}))")

    def forbid_opposites(self) -> None:
        """Rules out a condition beside its negation. There are too many such pairs to try in turn."""
        parts = set(self._parts)
        for part in self._parts:
            if isinstance(part, Atom) and negated(part) in parts:
                self.forbid([part, negated(part)])

    def _bringing(self, condition: Part) -> Iterator[int]:
        for number, part in enumerate(self._parts):
            if not isinstance(part, Effect) and condition in conjuncts(part):
                yield number

    def _weigh_changes(self) -> None:
        """A present part stays, gives way to one of its edits, or is removed."""
        for number, part in enumerate(self._present):
            versions = [
                number,
                *(other for other, option in self._options.items() if option.replaces == part),
            ]
            self._soft.append((any_part(versions), REMOVAL))
            self._hard.append(f"((_ at-most 1) {' '.join(map(part_variable, versions))})")
        for number, option in self._options.items():
            self._soft.append((f"(not {part_variable(number)})", option.cost))

    def _weigh_denials(self, costs: dict[str, int]) -> None:
        for fact, variable in self._denials.items():
            if costs[fact]:
                self._soft.append((f"(not {variable})", costs[fact]))
            else:
                self._hard.append(variable)

    def _weigh_cases(self) -> None:
        for demand, weight in self._demands.items():
            self._soft.append((demand.formula(self._denials), weight))
        if allowed := [demand.allowed() for demand in self._demands if demand.ok]:
            self._soft.append((f"(or false {' '.join(allowed)})", _NEVER_WORKS))

    def _needed_denials(self, chosen: set[int], denied: set[str]) -> Iterator[str]:
        """One denied fact for each refusal that no chosen condition explains without it."""
        for demand in self._demands:
            if chosen.isdisjoint(demand.false_parts):
                causes = [fact for number, fact in demand.deniable if number in chosen and fact in denied]
                yield from causes[:1]

    def _rebuilt(self, chosen: set[int]) -> Action:
        """The action with the chosen parts. An edited part stays in its place, and new ones come last."""
        taken = [option for number, option in self._options.items() if number in chosen]
        edited = {option.replaces: option.part for option in taken}
        kept = [
            edited.get(part, part)
            for number, part in enumerate(self._present)
            if number in chosen or part in edited
        ]
        parts = list(dict.fromkeys([*kept, *(option.part for option in taken)]))
        if parts == self._present:
            return self._action
        return self._action._replace(
            precondition=all_of(*(part for part in parts if not isinstance(part, Effect))),
            effects=tuple(part for part in parts if isinstance(part, Effect)),
        )
