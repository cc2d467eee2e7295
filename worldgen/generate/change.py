"""What a revision starts from, and what its owner wants changed."""

import difflib
import json
from collections.abc import Sequence
from typing import NamedTuple

from worldgen.generate.kind import Tests

_HEADING = "## Changes"
_LEAD = "Each of these overrules what stands before it."


class Change(NamedTuple):
    before: str  # the world's domain or program
    tests: Tests  # the owner's
    request: str
    spec_diff: str  # empty if the spec is as it was, or if what it was is not known
    unmet: Sequence[str]  # the owner's tests that the world fails, which ask for a change too

    @property
    def words(self) -> str:
        """All that was asked for. It is empty if the world only has to be brought in line with its spec."""
        parts = [
            f"The owner asks: {self.request}" * bool(self.request),
            f"The spec was edited:\n{self.spec_diff}" * bool(self.spec_diff),
            *(
                f'The owner\'s test "{name}" has to pass: {json.dumps(self.tests[name])}'
                for name in self.unmet
            ),
        ]
        return "\n\n".join(filter(None, parts))


def with_request(spec: str, request: str) -> str:
    """Adds the request to the spec, so that the spec stays the whole account of the world."""
    if not request:
        return spec
    headings = [line.strip() for line in spec.splitlines() if line.startswith("#")]
    opening = "" if headings[-1:] == [_HEADING] else f"\n{_HEADING}\n\n{_LEAD}\n\n"
    return f"{spec.rstrip()}\n{opening}- {' '.join(request.split())}\n".lstrip("\n")


def diff(before: str, after: str, name: str, context: int = 3) -> str:
    lines = before.splitlines(), after.splitlines()
    return "\n".join(difflib.unified_diff(*lines, f"before/{name}", f"after/{name}", lineterm="", n=context))
