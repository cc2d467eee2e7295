"""A run: a folder with an append-only log of typed events.

Not public: programs use the names that `worldgen` exports.
"""

from worldgen.runs.log import Run, open_run, start_run

__all__ = ["Run", "open_run", "start_run"]
