"""How derived predicates depend on each other."""

from collections.abc import Mapping, Sequence

from worldgen_planner.model import Axiom, Formula, literals
from worldgen_planner.numeric import terms_read

MAX_INLINED_SIZE = 40  # in atoms, and steps through rules


def dependencies(axioms: Sequence[Axiom]) -> dict[str, set[str]]:
    """For each derived predicate, all that its rules use, directly or not."""
    uses = {name: set(named) for name, named in _named(axioms).items()}
    for through in uses:
        for used in uses.values():
            if through in used:
                used |= uses[through]
    return uses


def not_inlined(axioms: Sequence[Axiom], uses: Mapping[str, set[str]]) -> list[str]:
    """The recursive ones, and those whose rules, written out in full, could grow exponentially."""
    named, kept = _named(axioms), []
    sizes: dict[str, int] = {}
    for name in sorted(uses, key=lambda name: len(uses[name])):  # each after those that it uses
        size = sum(sizes.get(used, 1) + 1 for used in named[name])
        if name in uses[name] or size > MAX_INLINED_SIZE:
            kept.append(name)
        else:
            sizes[name] = size
    return kept


def names_read(formula: Formula) -> list[str]:
    """Returns the name of each predicate and function in the formula, as often as it occurs."""
    return [atom.name for atom, _ in literals(formula)] + [term.name for term in terms_read(formula)]


def _named(axioms: Sequence[Axiom]) -> dict[str, list[str]]:
    named: dict[str, list[str]] = {}
    for axiom in axioms:
        named.setdefault(axiom.name, []).extend(names_read(axiom.body))
    return named
