"""Fits the constants that a simulator declares. The optimisers run in the sandbox, as `guest.fitting`."""

from worldgen.fitting.fitting import fit_parameters
from worldgen.fitting.summary import fit_lines

__all__ = ["fit_lines", "fit_parameters"]
