"""The environments in which agents act.

Not public: programs use the names that `worldgen` exports.
"""
