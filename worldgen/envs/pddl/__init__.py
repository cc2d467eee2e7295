"""Any PDDL task as a text game, whose rules the agent is not shown."""
