"""The team that writes a world: a researcher, a developer and testers.

Not public: programs use the names that `worldgen` exports.
"""
