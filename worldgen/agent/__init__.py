"""The agent: a belief, a lookahead in the world, and a policy that chooses. It knows no one environment.

Not public: programs use the names that `worldgen` exports.
"""
