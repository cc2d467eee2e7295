"""Chooses a random part of a task in which to look for a cheaper plan, as in large neighbourhood search.

A part keeps some of the state to the atoms that the present plan uses: a parcel is put down only where that
plan puts it, or an idle truck stays idle. The rest is free.
"""

import random
from collections import defaultdict
from collections.abc import Sequence, Set

from worldgen_planner.model import Atom


class Narrowing:
    def __init__(self, atoms: Sequence[Atom], chance: random.Random) -> None:
        # The atoms of one predicate about one object are usually the values of one state variable.
        self._groups: dict[tuple[str, str], list[int]] = defaultdict(list)
        for number, (name, args) in enumerate(atoms):
            self._groups[name, args[0] if len(args) > 1 else ""].append(number)
        self._predicates = sorted({name for name, _ in self._groups})
        self._subjects = sorted({subject for _, subject in self._groups})
        self._chance = chance

    def barred_atoms(self, used: Set[int], added: Set[int]) -> list[int]:
        """The plan has the `used` atoms in some state, and `added` is those of them that it makes true."""
        chance = self._chance
        kept = set(
            chance.sample(self._predicates, min(chance.choice([1, 1, 1, 2, 3]), len(self._predicates)))
        )
        held_share, keeps_idle = chance.choice([0, 0, 0.5, 0.8]), chance.random() < 0.7
        held = {subject for subject in self._subjects if chance.random() < held_share}
        barred = []
        for (name, subject), numbers in self._groups.items():
            if name in kept or subject in held or (keeps_idle and added.isdisjoint(numbers)):
                barred += [number for number in numbers if number not in used]
        return barred
