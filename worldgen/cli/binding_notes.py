"""Tells the owner how a spec was read, before any token is spent on it."""

import sys

from worldgen.files import Location, read_text
from worldgen.findings import printable


def show_binding(spec_file: Location, as_json: bool) -> list[str]:
    """Returns what binds, and prints it unless the output is JSON. Warnings go to stderr."""
    from worldgen.api.generate import MAX_SPEC_CHARACTERS  # these take seconds, which --help should not
    from worldgen.checks.pddl import binding_notes

    if len(spec := read_text(spec_file)) > MAX_SPEC_CHARACTERS:  # it is about to be refused
        return []
    taken, warnings = binding_notes(spec)
    for line in () if as_json else taken:
        print(printable(line), flush=True)
    for warning in warnings:
        print(printable(f"warning: {spec_file}: {warning}"), file=sys.stderr)
    return list(taken)
