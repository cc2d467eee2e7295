"""Chooses the order in which a join binds an action's parameters, as a database would."""

import math
from collections.abc import Iterator

from worldgen.align.experimenter.pool import StatePool
from worldgen.align.experimenter.relations import Numbers
from worldgen.align.experimenter.suspects import Suspects
from worldgen_planner import Atom
from worldgen_planner.model import free_variables


def join_order(suspects: Suspects, pool: StatePool) -> Iterator[tuple[str, Numbers]]:
    """Yields each parameter with its objects. The next is the one that should leave the fewest good rows."""
    objects = {name: pool.relations.of_type(types) for name, types in suspects.table.action.parameters}
    choices = {name: math.log(max(len(listed), 1)) for name, listed in objects.items()}
    filters = []  # the variables of an atom, and by how much it cuts down the log of the number of rows
    for atom, cost, is_confirmed in zip(suspects.formulas, suspects.costs, suspects.confirmed, strict=True):
        if isinstance(atom, Atom) and (count := pool.counts.get(atom.name)):
            variables = free_variables(atom)
            rarity = sum(choices[name] for name in sorted(variables)) - math.log(count)
            chance = 1 if is_confirmed else -math.expm1(-cost)  # that it is a condition
            filters.append((variables, chance * max(rarity, 0)))
    bound: set[str] = set()

    def growth(parameter: str) -> float:
        known = {*bound, parameter}
        cuts = [cut for variables, cut in filters if parameter in variables and variables <= known]
        # The atoms are far from independent, so all but the strongest count for little.
        return choices[parameter] - max(cuts, default=0) - 0.1 * sum(cuts)

    while unbound := [name for name in objects if name not in bound]:
        best = min(unbound, key=growth)
        bound.add(best)
        yield best, objects[best]
