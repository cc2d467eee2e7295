"""Checks of a PDDL domain that need no language model."""
