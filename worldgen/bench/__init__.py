"""Published benchmarks, one module or package each.

Not public: programs use the names that `worldgen` exports.
"""
