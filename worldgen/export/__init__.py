"""Turns runs into training data.

Not public: programs use the names that `worldgen` exports.
"""
