"""What the name of a parameter suggests about the objects that it stands for."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from worldgen.align.cases import indices
from worldgen.align.learner import Learner
from worldgen_planner import Atom


class Position(NamedTuple):
    """The place of one argument of a predicate."""

    predicate: str
    place: int


class Sorts:
    """Stands in for the types that a domain may not declare. The objects that fill a slot are its sort.

    An object goes by the names of the slots that it fills, and of the parameters as which it has worked.
    """

    def __init__(self, learner: Learner, atoms: Iterable[Atom]) -> None:
        filled: dict[str, set[Position]] = defaultdict(set)
        for atom in atoms:
            for place, arg in enumerate(atom.args):
                filled[arg].add(Position(atom.name, place))
        names: dict[str, set[str]] = defaultdict(set)  # of each object
        for arg, slots in filled.items():
            for predicate, place in slots:
                variables = learner.domain.predicates[predicate]
                names[arg].add(variables[place].name)
                if len(variables) == 1:
                    names[arg].add(predicate)
        for table in learner.tables.values():
            for index in indices(table.worked):
                for parameter, arg in table.binding(table.cases[index]).items():
                    names[arg].add(parameter)
        self._names: dict[Position, set[str]] = defaultdict(set)
        for arg, slots in filled.items():
            for slot in slots:
                self._names[slot] |= names[arg]
        self._all_names = set[str]().union(*self._names.values())

    def mismatch(self, parameter: str, slot: Position) -> float:
        """Returns how much better, from 0 to 1, the parameter's name suits another sort than the slot's."""
        best = max((likeness(parameter, name) for name in self._all_names), default=0.0)
        return best - max((likeness(parameter, name) for name in self._names[slot]), default=0.0)


@lru_cache(maxsize=2**16)
def likeness(one: str, other: str) -> float:
    """Returns how alike two names are, from 0 to 1: as `?to` and `?to2`, or `?card` and `?oldcard`."""
    if one == other:
        return 1.0
    short, long = sorted((re.sub(r"[^a-z]", "", name) for name in (one, other)), key=len)
    if not short:
        return 0.0
    if short == long:
        return 0.9
    if (len(short) >= 3 and short in long) or _words(one) & _words(other):
        return 0.5
    return 0.4 if long.startswith(short) else 0.0


def _words(name: str) -> set[str]:
    return set(re.findall(r"[a-z]{4,}", name))


def derivation(name: str, base: str, predicate: str) -> float:
    """Returns how strongly, from 0 to 1, a name reads as "the `predicate` of `base`".

    Such are `?owner-of-box` and `?obox` for `owner` and `?box`.
    """
    stem = base.removeprefix("?")
    if len(stem) < 3 or stem not in name or name == base:
        return 0.0
    return min(1.0, 2 * likeness(name.replace(stem, "").replace("-of-", ""), predicate))
