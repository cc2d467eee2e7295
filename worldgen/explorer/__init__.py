"""Walking a PDDL world by hand.

Not public: programs use the names that `worldgen` exports.
"""
