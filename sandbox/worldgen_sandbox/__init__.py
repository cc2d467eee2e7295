"""Runs untrusted Python under limits.

with open_sandbox() as sandbox:
    sandbox.put({"sums.py": "def add(a, b): return a + b"})
    sandbox.call("sums:add", 1, 2)
"""

from worldgen_sandbox.choice import BackendName, open_sandbox
from worldgen_sandbox.model import CodeFailed, Failure, Limits, Outcome, Unavailable
from worldgen_sandbox.sandbox import Sandbox

__all__ = [
    "BackendName",
    "CodeFailed",
    "Failure",
    "Limits",
    "Outcome",
    "Sandbox",
    "Unavailable",
    "open_sandbox",
]
