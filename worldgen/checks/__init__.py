"""Findings by execution: a package for each kind of world, and what they share.

Not public: programs use the names that `worldgen` exports.
"""
