"""The order in which derived predicates are computed.

A rule may negate only predicates of a lower stratum, which are complete by the time it is used.
"""

from collections.abc import Sequence

from worldgen_planner.model import Axiom, literals


class NegationCycle(ValueError):
    def __init__(self, name: str) -> None:
        super().__init__(f"the rules for {name} depend on a derived predicate that negates itself")
        self.name = name


def stratify(axioms: Sequence[Axiom]) -> dict[str, int]:
    """The lowest stratum, from 0, that each derived predicate can have."""
    stratum = {axiom.name: 0 for axiom in axioms}
    uses = [
        (axiom.name, atom.name, positive)
        for axiom in axioms
        for atom, positive in literals(axiom.body)
        if atom.name in stratum
    ]
    changed = True
    while changed:
        changed = False
        for head, used, positive in uses:
            if stratum[head] < (least := stratum[used] + (not positive)):
                if least >= len(stratum):
                    raise NegationCycle(head)
                stratum[head], changed = least, True
    return stratum
