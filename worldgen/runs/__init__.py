"""A run: a folder with an append-only log of typed events."""

from worldgen.runs.log import Run, open_run, start_run

__all__ = ["Run", "open_run", "start_run"]
