"""A problem from spreadsheets. A model writes a mapping once, and worldgen applies it to every row.

Not public: programs use the names that `worldgen` exports.
"""
