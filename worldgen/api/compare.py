"""Decides whether two domains behave alike."""

import logging

from worldgen.api.task_files import domain_file
from worldgen.checks.pddl.compare import Comparison, compare_domains
from worldgen.errors import InputError, planner_errors
from worldgen.files import Location
from worldgen_planner import Domain, read_domain
from worldgen_planner.arithmetic import LARGEST
from worldgen_planner.numeric import has_numbers

_logger = logging.getLogger(__name__)


def compare(first: Location, second: Location, *, time_limit: float | None = None) -> Comparison:
    """Compares two domain files or worlds, called A and B, over all well-typed states, reachable or not.

    Actions and predicates are matched by name. What is not decided in `time_limit` seconds is listed as such.
    Without it, the limit counts work, so that a busy machine gives the same result.
    """
    if time_limit is not None and not time_limit > 0:
        raise InputError(f"the time limit must be a positive number of seconds, not {time_limit}")
    domains = _load(first), _load(second)
    comparison = compare_domains(*domains, seconds=time_limit)
    if comparison.equivalent and any(map(has_numbers, domains)):
        _logger.warning("states in which a calculation passes %s were not compared", f"{LARGEST:,}")
    return comparison


@planner_errors()
def _load(path: Location) -> Domain:
    reading = read_domain(domain_file(path))
    for diagnostic in reading.diagnostics:
        if diagnostic.level == "fault":
            _logger.warning("%s", diagnostic)
    return reading.value
