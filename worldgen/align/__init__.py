"""Learning from experience: repairs a world's rules and knowledge to fit what really happened.

Not public: programs use the names that `worldgen` exports.
"""
