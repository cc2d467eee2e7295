"""The Text2World benchmark (Hu et al., 2025): PDDL domains from descriptions."""
