"""PDDL text to the values of `model`, with every mistake found in one pass."""
