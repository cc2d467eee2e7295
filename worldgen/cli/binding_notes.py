"""Tells the owner how a spec was read, before any token is spent on it."""

import sys


def print_binding_notes(spec_file: str) -> None:
    """Prints to stderr, so that --json stays one object."""
    from worldgen.api.generate import MAX_SPEC_CHARACTERS  # these take seconds, which --help should not
    from worldgen.checks.pddl import binding_notes
    from worldgen.files import read_text
    from worldgen.findings import printable

    if len(spec := read_text(spec_file)) > MAX_SPEC_CHARACTERS:  # it is about to be refused
        return
    taken, warnings = binding_notes(spec)
    for line in (*taken, *(f"warning: {spec_file}: {warning}" for warning in warnings)):
        print(printable(line), file=sys.stderr)
