"""Drops the negative conditions of a safe rule that acting has shown no reason for.

Most negative literals that always held are consequences of the positive ones: a block in the hand is not on
the table. An agent that acts tests each negative literal that it can, so one that it has never had the
chance to test is taken for such a consequence. A log offers no such assurance, and keeps them all.
"""

from collections import defaultdict
from collections.abc import Iterable

from worldgen.align.cases import Table, indices
from worldgen_planner import Atom
from worldgen_planner.model import Action, Comparison, Formula, all_of, conjuncts, free_variables


def is_presumed(condition: Formula) -> bool:
    """Says whether the condition stays until it is refuted: it is an atom, and not about constants only."""
    return isinstance(condition, Atom) and (not condition.args or bool(free_variables(condition)))


def pruned(table: Table, safe: Action, untested: Iterable[frozenset[Formula]]) -> Action:
    """Returns the rule with its positive conditions, and those others that a refusal needs or may need.

    Each set in `untested` holds the conditions that were false for a step that could have been tried.
    """
    parts = conjuncts(safe.precondition)
    positive = [part for part in parts if is_presumed(part)]
    others = [part for part in parts if not is_presumed(part)]
    thresholds = [part for part in conjuncts(table.fitted.precondition) if isinstance(part, Comparison)]
    unexplained = table.refused & ~table.truth(all_of(*positive, *thresholds)).false
    clauses: dict[int, set[Formula]] = defaultdict(set)
    for part in others:
        for index in indices(table.truth(part).false & unexplained):
            clauses[index].add(part)
    doubts = {frozenset(clause) for clause in clauses.values()}
    doubts |= {false.intersection(others) for false in untested}
    doubts.discard(frozenset())
    kept: set[Formula] = set()
    for doubt in doubts:
        if not any(other < doubt for other in doubts):
            kept |= doubt
    return safe._replace(precondition=all_of(*positive, *(part for part in others if part in kept)))
