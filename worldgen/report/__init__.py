"""Shows runs as one HTML page that needs nothing else.

Not public: programs use the names that `worldgen` exports.
"""
