"""Whether other tools' parsers can read the file."""

import sys
import threading
import warnings
from collections.abc import Iterator

from worldgen.checks.pddl.subject import Subject
from worldgen.findings import Finding

MAX_CHARACTERS = 20_000  # they take seconds over more

_ONE_AT_A_TIME = threading.Lock()  # both keep global state


def check_portability(subject: Subject) -> Iterator[Finding]:
    for tool, read in (("unified-planning", _unified_planning), ("pddl", _pddl)):
        try:
            with _ONE_AT_A_TIME, warnings.catch_warnings(action="ignore"):
                read(subject.text)
        except Exception as error:  # each refuses in many ways of its own
            cause = " ".join(str(error).split())[:160] or type(error).__name__
            yield subject.finding(
                "warning", "not-portable", f"the {tool} package cannot read this file: {cause}"
            )


def _unified_planning(text: str) -> None:
    from unified_planning.io import PDDLReader  # slow to import

    PDDLReader().parse_problem_string(text)


def _pddl(text: str) -> None:
    from pddl.parser.domain import DomainParser

    limit = getattr(sys, "tracebacklimit", 1000)
    try:
        DomainParser()(text)
    finally:
        sys.tracebacklimit = limit  # after an error, the parser leaves all tracebacks turned off
