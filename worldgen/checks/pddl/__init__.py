"""Checks of a PDDL domain that need no language model."""

from worldgen.checks.pddl.binding import binding_notes, spec_signatures
from worldgen.checks.pddl.checking import check_domain
from worldgen.checks.pddl.compare import Comparison, compare_domains
from worldgen.checks.pddl.mending import mend
from worldgen.checks.pddl.traces import Transition, read_traces

__all__ = [
    "Comparison",
    "Transition",
    "binding_notes",
    "check_domain",
    "compare_domains",
    "mend",
    "read_traces",
    "spec_signatures",
]
