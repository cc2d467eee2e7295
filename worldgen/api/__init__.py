"""The public functions, one module a command. The only place where the parts are wired together.

Not public: programs use the names that `worldgen` exports.
"""
