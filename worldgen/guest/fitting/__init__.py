"""Fits a simulator's parameters with SciPy. The host calls `entry`."""
