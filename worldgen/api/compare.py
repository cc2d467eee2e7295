"""Decides whether two domains behave alike."""

import logging

from worldgen.api.plan import domain_file
from worldgen.checks.pddl.compare import MAX_SECONDS, Comparison, compare_domains
from worldgen.errors import InputError, planner_errors
from worldgen.files import Location
from worldgen_planner import Domain, read_domain

_logger = logging.getLogger(__name__)


def compare(first: Location, second: Location, *, time_limit: float = MAX_SECONDS) -> Comparison:
    """Compares two domain files or worlds, called A and B, over all well-typed states, reachable or not.

    Actions and predicates are matched by name. What is not decided in `time_limit` seconds is listed as such.
    """
    if not time_limit > 0:
        raise InputError(f"the time limit must be a positive number of seconds, not {time_limit}")
    return compare_domains(_load(first), _load(second), seconds=time_limit)


@planner_errors()
def _load(path: Location) -> Domain:
    reading = read_domain(domain_file(path))
    for diagnostic in reading.diagnostics:
        if diagnostic.level == "fault":
            _logger.warning("%s", diagnostic)
    return reading.value
