"""Runs untrusted Python under limits."""
