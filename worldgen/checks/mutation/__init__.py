"""Mutation testing of simulators and text games. The host edits the source, and only the sandbox runs it."""

from worldgen.checks.mutation.evidence import program_evidence

__all__ = ["program_evidence"]
