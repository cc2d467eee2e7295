"""Notices a domain without numbers, where the spec's prose sets a limit on an amount.

Such a domain leaves the limit to a table of facts in each problem, so no test of the domain can try it.
"""

import re
from collections.abc import Iterator

from worldgen.checks.pddl.subject import Subject
from worldgen.findings import Finding
from worldgen_planner.numeric import has_numbers

MISSING_NUMBERS = "missing-numbers"
LARGEST_COUNT = 4  # as few things as this are often better kept as objects

_LIMIT = re.compile(
    r"\b(?:(?:less|more|fewer|greater) than|at (?:least|most)|up to|above|below|exceeds?|within"
    r"|(?:capacity|limit|maximum|minimum|budget) (?:of|is))"
    r"\s+[$\u00a3\u20ac]?(?P<number>\d+(?:[.,]\d+)?)(?:%|\s[^\W\d]+)?",
    re.IGNORECASE,
)


def check_spec_limits(subject: Subject, spec: str) -> Iterator[Finding]:
    limits = [
        " ".join(match[0].split())
        for match in _LIMIT.finditer(spec)
        if not match["number"].isdigit() or float(match["number"]) > LARGEST_COUNT
    ]
    if limits and not has_numbers(subject.domain):
        quoted = ", ".join(f'"{limit}"' for limit in list(dict.fromkeys(limits))[:3])
        message = f"the spec says {quoted}, but the domain neither compares nor changes a number"
        hint = "declare each amount in :functions, and write its limits as comparisons"
        yield subject.finding("warning", MISSING_NUMBERS, message, hint=hint)
